import ast
import string
from pathlib import Path

import pytest
from babel.messages.pofile import read_po

from pca_engine import lessons
from pca_engine.language import LANGUAGES, LOCALES, _, using_language

ROOT = Path(__file__).parents[1]
MARKERS = {"_", "N_", "Message", "Notice", "LeftOut", "UserError"}
OTHERS = LANGUAGES[1:]


def templates():
    files = [
        path
        for folder in ("pca_engine", "pca_workbench", "pages")
        for path in (ROOT / folder).rglob("*.py")
    ]
    return {
        node.args[0].value
        for path in files
        for node in ast.walk(ast.parse(path.read_text(encoding="utf-8")))
        if isinstance(node, ast.Call)
        and getattr(node.func, "id", "") in MARKERS
        and isinstance(node.args[0], ast.Constant)
    }


def placeholders(template):
    return sorted(
        (name, spec)
        for _text, name, spec, _conversion in string.Formatter().parse(template)
        if name
    )


@pytest.mark.parametrize("language", OTHERS)
def test_the_catalogue_has_every_string_and_no_other(language):
    with (LOCALES / f"{language}.po").open("rb") as stream:
        catalogue = {
            entry.id: entry.string for entry in read_po(stream) if entry.id and entry.string
        }
    assert catalogue.keys() == templates()
    assert [old for old, new in catalogue.items() if placeholders(old) != placeholders(new)] == []


@pytest.mark.parametrize("language", OTHERS)
def test_every_lesson_has_the_same_values_and_blocks(language):
    def skeleton(body):
        blocks = [passage for passage in lessons.passages(body) if isinstance(passage, list)]
        return sorted(lessons.PLACEHOLDER.findall(body)), blocks

    assert list(lessons.texts(language)) == list(lessons.texts("en")) == list(lessons.LESSONS)
    for name, (_title, body) in lessons.texts(language).items():
        assert skeleton(body) == skeleton(lessons.texts("en")[name][1])


def test_numbers_are_localised():
    with using_language("es"):
        assert _("{rows} rows", rows=12345) == "12.345 filas"
        assert (
            _("PC1 holds {share:.1%} of the variance.", share=0.7296)
            == "PC1 explica el 73,0% de la varianza."
        )
