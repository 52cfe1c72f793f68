import json
from pathlib import Path

import numpy as np
import pytest
from numpy.testing import assert_allclose

from pca_engine import Project, RowFilter, UserError, View, analyze, load_sample, load_saved
from pca_engine.export.saved import saved_bytes
from tests.tables import factors

VERSION_1 = Path(__file__).parents[1] / "fixtures" / "analysis-v1.json"


def test_a_version_1_file_opens_whole():
    saved, wine = load_saved(VERSION_1), load_sample("wine")
    assert saved.view == View(x=3, flipped=(1,), colour="cultivar", outline="mean", title="Vinos")
    assert saved.selections == {"picked": [1, 2, 3]}
    assert saved.settings.differences() == {
        "filters": (RowFilter("alcohol", low=11.5),),
        "exclude_rows": (122,),
        "transform": "log",
        "scale": "pareto",
        "components": 3,
        "rotation": "varimax",
    }
    refitted = analyze(wine, saved.settings)
    assert_allclose(saved.project(wine).scores[refitted.rows], refitted.scores, atol=1e-9)


@pytest.mark.parametrize("method", ["classical", "robust", "sparse"])
def test_a_saved_model_projects_as_the_live_one_does(method):
    frame = factors(90).mask(np.random.default_rng(0).random((90, 6)) < 0.1)
    result = analyze(frame[:60], method=method)
    saved = load_saved(saved_bytes(Project(result)))
    assert saved.settings == result.settings
    assert_allclose(saved.project(frame[60:]).frame(), result.project(frame[60:]).frame())


def test_no_rows_are_saved():
    sizes = [len(saved_bytes(Project(analyze(factors(rows))))) for rows in (50, 5_000)]
    assert sizes[1] < 1.05 * sizes[0]


def test_another_file_loses_only_what_names_rows():
    saved, notices = load_saved(VERSION_1).for_file("another digest")
    assert (saved.settings.get("exclude_rows"), saved.selections) == ((), {})
    assert saved.settings.get("scale") == "pareto" and len(notices) == 2


@pytest.mark.parametrize(
    ("spoil", "cause"),
    [
        (lambda document: document.update(version=2), "newer"),
        (lambda document: document.pop("model"), "damaged"),
        (lambda document: document["model"]["scale"].pop(), "damaged"),
        (lambda document: document["settings"].update(colour=1), "damaged"),
        (lambda document: document["view"].update(x="left"), "can't be"),
    ],
)
def test_spoilt_files_get_a_message(spoil, cause):
    spoil(document := json.loads(VERSION_1.read_text()))
    with pytest.raises(UserError, match=cause):
        load_saved(json.dumps(document).encode())
    with pytest.raises(UserError, match="damaged"):
        load_saved(VERSION_1.read_bytes()[:200])
