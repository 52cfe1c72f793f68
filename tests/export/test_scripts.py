"""The scripts are tested by running them."""

import subprocess
import sys

import numpy as np
import pandas as pd
import pytest
from numpy.testing import assert_allclose

from pca_engine import Project, analyze
from pca_engine.export.scripts import script_files
from pca_engine.tables.source import Source
from tests.tables import as_csv, factors, hostile, needs

CLEAN = (factors(40) + 10).round(5)
HOLED = CLEAN.mask(np.random.default_rng(3).random(CLEAN.shape) < 0.05)
SPANISH = "Medidas del año\r\n" + CLEAN.rename(columns={"m0": "presión"}).assign(
    lugar="León"
).to_csv(sep=";", decimal=",", index=False, lineterminator="\r\n")
# The file, the options, and whether a script can start from the file itself.
CASES = {
    "clean": (as_csv(CLEAN), {}, True),
    "spanish": (SPANISH.encode("cp1252"), {"convention": "sklearn"}, True),
    "utf16": (SPANISH.encode("utf-16"), {"scale": "range", "exclude_rows": [4]}, True),
    "hostile": (as_csv(hostile()), {"scale": "center", "convention": "factominer"}, True),
    "dropped": (as_csv(HOLED, na_rep="-99"), {"missing": "drop", "gap_codes": ["-99"]}, True),
    "mean": (
        as_csv(HOLED, na_rep="NA"),
        {"missing": "mean", "transform": "log", "scale": "pareto"},
        True,
    ),
    "wide": (as_csv(factors(6, 30), sep=" "), {}, True),
    "imputed": (as_csv(HOLED), {"missing": "iterative"}, False),
    "weighted": (as_csv(CLEAN.assign(w=[1, 3] * 20)), {"weights": "w"}, False),
    "parquet": (hostile().to_parquet(), {}, False),
}


@pytest.mark.parametrize("case", CASES)
@pytest.mark.parametrize(
    ("program", "script"),
    [
        (sys.executable, "reproduce.py"),
        pytest.param("Rscript", "reproduce.R", marks=needs("Rscript")),
    ],
    ids=["python", "r"],
)
def test_a_script_gives_the_same_numbers(tmp_path, case, program, script):
    data, options, from_original = CASES[case]
    result = analyze(data, **options)
    files = script_files(Project(result, source=Source.of(data)))
    assert ("prepared.csv" not in files) == from_original
    for name, content in (files | {"my data.csv": data}).items():
        (tmp_path / name).write_bytes(content)
    run = subprocess.run(
        [program, script, "my data.csv"], cwd=tmp_path, capture_output=True, text=True
    )
    assert run.returncode == 0, run.stderr
    assert_allclose(np.array(run.stdout.split(), float), result.fit.eigenvalues, rtol=1e-8)
    assert_allclose(pd.read_csv(tmp_path / "reproduced_scores.csv"), result.scores, atol=1e-8)
