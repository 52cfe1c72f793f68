"""Every page and lesson, with every fold open, on awkward tables and under every method."""

import re

import numpy as np
import pytest
from streamlit.testing.v1 import AppTest

from pca_engine.embeddings.jobs import QUEUE
from pca_engine.lessons import LESSONS
from pca_engine.tables.source import Source
from pca_workbench.shell import PAGES, page_file
from pca_workbench.workspace import State, Workspace
from tests.tables import as_csv, factors, hostile

GAPPY = (
    factors(60)
    .mask(np.random.default_rng(0).random((60, 6)) < 0.1)
    .assign(kind=["a", "b", ""] * 20)
)
GROUPED = factors(45).assign(kind=["a", "b", "c"] * 15, w=[1, 2, 0.5] * 15)
SPECTRA = (factors(15, 300) + 9).set_axis(range(900, 1500, 2), axis=1)
CASES = {
    "two rows": (factors(2, 3), {}),
    "two columns": (factors(5, 2), {"components": 1}),
    "rank one": (factors(12, 3, rank=1, noise=0), {"rotation": "promax"}),
    "spectra": (SPECTRA, {"transform": "derivative1", "scale": "center"}),
    "gaps": (
        GAPPY,
        {"outline": "mean", "shape": "kind", "exclude_rows": [1], "supplementary_rows": [2]},
    ),
    "hostile": (hostile(), {"row_labels": True, "clusters": 3, "rotation": "varimax"}),
    "weights": (
        GROUPED,
        {"weights": "w", "supplementary": ["m0"], "colour": "m1", "biplot": "correlation"},
    ),
    "unusable": (GROUPED, {"transform": "log"}),
    **{method: (GROUPED, {"method": method}) for method in ("robust", "pcp", "sparse", "lda")},
}
SCRIPT = """
import runpy, streamlit as st
from pca_engine import UserError
from pca_engine.language import set_language
set_language("es")
try:
    runpy.run_path({path!r})
except UserError as error:
    st.error(str(error))
"""


def rendered(page, case, **choices):
    frame, options = CASES[case]
    space, path = Workspace("test"), page_file(page)
    space.open(State(Source.of(as_csv(frame)), "table.csv").changed(**options))
    space.language, space.choices = "es", choices
    app = AppTest.from_string(SCRIPT.format(path=str(path)), default_timeout=400)
    app.session_state.workspace = space
    for name in re.findall(r"\w+", path.read_text()):
        app.session_state[f"fold-{name}"] = True
    return app.run()


@pytest.fixture(scope="module", autouse=True)
def no_worker_left():
    yield
    QUEUE.stop()


@pytest.mark.parametrize("case", CASES)
@pytest.mark.parametrize("page", [page for page in PAGES if page != "learn"])
def test_a_page_shows_a_result_or_a_reason(page, case):
    app = rendered(page, case, methods=["classical", "tsne", "robust", "pcp", "sparse", "lda"])
    assert [error.stack_trace for error in app.exception] == []
    assert bool(app.error) == (case == "unusable") or page == "compare"
    assert app.get("bidi_component") or app.info or app.error


@pytest.mark.parametrize("case", ["two rows", "rank one", "spectra", "gaps", "weights", "lda"])
@pytest.mark.parametrize("lesson", [name for name in LESSONS if LESSONS[name].takes_any_table])
def test_a_lesson_runs_on_the_loaded_table(lesson, case):
    app = rendered("learn", case, lesson=lesson, on="table")
    assert [error.stack_trace for error in app.exception] == []
    assert "Pregunta" in " ".join(text.value for text in app.markdown)
