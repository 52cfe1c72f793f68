"""The manual's examples run, its links lead somewhere, and it names every option."""

import re
import shutil
from pathlib import Path

import pytest

from pca_engine import analyze, limits, summary
from pca_engine.figures.view import View
from pca_engine.lessons import LESSONS
from pca_engine.samples import TITLES
from pca_workbench.cli import main

ROOT = Path(__file__).parents[1]
PAGES = {path.name: path for path in [ROOT / "README.md", *(ROOT / "docs").glob("*.md")]}


def text(page):
    return PAGES[page].read_text(encoding="utf-8")


@pytest.mark.parametrize("page", ["README.md", "python.md"])
def test_python_examples_run(page, tmp_path, monkeypatch):
    shutil.copytree(ROOT / "sample_data", tmp_path / "sample_data")
    monkeypatch.chdir(tmp_path)
    names = {}
    exec("\n".join(re.findall(r"```python\n(.*?)```", text(page), re.DOTALL)), names)
    assert names["result"].kept >= 2


@pytest.mark.parametrize("page", sorted(PAGES))
def test_links_lead_somewhere(page):
    for file, anchor in re.findall(r"\]\(([\w./-]*)#?([\w-]*)\)", text(page)):
        target = PAGES[page].parent / file if file else PAGES[page]
        assert target.exists(), file
        if anchor:
            headings = re.findall(r"^#+ (.*)$", text(target.name), re.MULTILINE)
            assert anchor in [heading.lower().replace(" ", "-") for heading in headings]


def test_every_public_name_is_described(capsys):
    with pytest.raises(SystemExit):
        main(["analyze", "--help"])
    flags = set(re.findall(r"--[a-z-]+", capsys.readouterr().out)) - {"--help", "--no-transpose"}
    expected = {
        "command-line.md": [*flags, *summary(analyze(ROOT / "sample_data/iris.csv"))],
        "deployment.md": limits.DEFAULTS,
        "saved-analysis.md": vars(View()),
        "user-guide.md": [*LESSONS, *TITLES],
    }
    for page, names in expected.items():
        assert [name for name in names if not re.search(f"`{name}[` ]", text(page))] == []
