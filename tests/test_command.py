import json
import subprocess
import sys

import pandas as pd
import pytest
from numpy.testing import assert_allclose

from pca_engine.samples import FOLDER
from pca_workbench.cli import main

IRIS = FOLDER / "iris.csv"


@pytest.fixture
def run(capsys):
    def run(*arguments):
        code = main(["analyze", *map(str, arguments)])
        output = capsys.readouterr()
        return code, output.out, output.err

    return run


def test_the_text_summary_loads_no_heavy_library():
    command = [sys.executable, "-X", "importtime", "-m", "pca_workbench", "analyze", IRIS]
    done = subprocess.run(command, capture_output=True, text=True, check=True)
    assert "150 rows" in done.stdout and "2.9185" in done.stdout
    loaded = {line.rpartition("|")[2].strip() for line in done.stderr.splitlines()}
    assert "numpy" in loaded and not loaded & {"pandas", "scipy", "plotly", "streamlit", "sklearn"}


def test_spanish_changes_words_and_marks_but_no_key(run):
    assert "2,9185" in run(IRIS, "--lang", "es")[1]
    english, spanish = (
        json.loads(run(IRIS, "--json", "--lang", language)[1]) for language in ("en", "es")
    )
    assert english.keys() == spanish.keys() and english["eigenvalues"] == spanish["eigenvalues"]
    assert "factor de tamaño" in spanish["readings"][0]


def test_every_file_is_written_and_the_analysis_reopens(run, tmp_path):
    options = [
        "--supplementary",
        "petal_width",
        "--rotation",
        "varimax",
        "--keep",
        "11..",
        "--project",
        IRIS,
    ]
    assert (
        run(
            IRIS,
            *options,
            "--embed",
            "tsne",
            "umap",
            "--out",
            tmp_path,
            "--report",
            "--xlsx",
            "--also",
            "kmo",
        )[0]
        == 0
    )
    assert {path.stem for path in tmp_path.iterdir()} >= {
        *("summary", "analysis", "report", "reproduce", "tables", "eigenvectors", "loadings"),
        *("correlations", "variable_cos2", "variable_contributions", "scores", "row_cos2", "kmo"),
        *("row_contributions", "supplementary_correlations", "category_v_tests", "distances"),
        *("rotated_loadings", "projected", "tsne", "umap", "account", "data_with_scores"),
    }
    scores, saved = pd.read_csv(tmp_path / "scores.csv", index_col=0), tmp_path / "analysis.json"
    assert scores.index[0] == 11
    run(IRIS, "--settings", saved, "--out", tmp_path / "again")
    assert (tmp_path / "again/scores.csv").read_text() == (tmp_path / "scores.csv").read_text()
    run(IRIS, "--settings", saved, "--frozen", "--out", tmp_path / "frozen")
    assert_allclose(
        pd.read_csv(tmp_path / "frozen/projected.csv", index_col=0).iloc[10:, :2], scores
    )


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        (["nowhere.csv"], "can't be opened"),
        ([IRIS, "--variables", "species", "sepal_width"], "must be numeric"),
        ([IRIS, "--report"], "--out"),
        ([IRIS, "--settings", IRIS], "not a saved analysis"),
        ([IRIS, "--keep", "species=rose"], "no value “rose”"),
    ],
)
def test_bad_input_exits_2_with_one_message(run, arguments, cause):
    code, out, error = run(*arguments)
    assert (code, out, error.count("\n")) == (2, "", 1)
    assert cause in error
