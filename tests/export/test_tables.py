import io

import openpyxl
import pandas as pd
import pytest
from numpy.testing import assert_allclose

from pca_engine import Project, UserError, View, analyze, load_sample
from pca_engine.export import spreadsheets
from pca_engine.export.bundle import write_files
from pca_engine.export.results import beside_data, result_tables
from pca_engine.export.spreadsheets import csv_bytes, workbook_bytes
from tests.tables import HOSTILE, factors, hostile


def test_scores_sit_beside_the_right_rows_and_overwrite_nothing():
    frame = factors(40).assign(PC1="mine", name=["twin", "twin", *range(38)])
    frame.loc[2, "m0"] = None
    result = analyze(frame, exclude_rows=[10])
    found = beside_data(Project(result, View(clusters=2)))
    assert set(found["PC1"]) == {"mine"}
    assert list(found.index[found["cluster"].isna()]) == [3, 10]
    assert_allclose(found["PC1 (2)"].dropna(), result.score(0))


@pytest.mark.parametrize(("comma", "options"), [(False, {}), (True, {"sep": ";", "decimal": ","})])
def test_csv_keeps_full_precision(wine, comma, options):
    data = csv_bytes(wine.scores, comma)
    read = pd.read_csv(io.BytesIO(data), index_col=0, **options)
    assert read.to_numpy().tolist() == wine.score_matrix.tolist()


def test_formulas_stay_text_and_negative_numbers_stay_numbers():
    result = analyze(hostile())
    read = pd.read_csv(io.BytesIO(csv_bytes(result.loadings)), index_col=0)
    assert list(read.index) == ["'=1+1", *HOSTILE[1:]]
    assert read.to_numpy().min() < 0
    book = openpyxl.load_workbook(io.BytesIO(workbook_bytes(result_tables(Project(result)))))
    assert [cell.value for cell in book["loadings"]["A"][1:]] == HOSTILE
    cells = [cell for sheet in book for row in sheet.iter_rows() for cell in row]
    assert {cell.data_type for cell in cells} == {"s", "n"}
    assert not any(cell.hyperlink for cell in cells)


def test_a_table_too_large_for_a_sheet_is_said_to_be(monkeypatch):
    monkeypatch.setattr(spreadsheets, "SHEET_ROWS", 100)
    tables = result_tables(Project(analyze(load_sample("penguins"))))
    book = openpyxl.load_workbook(io.BytesIO(workbook_bytes(tables)))
    assert book["scores"].max_row == 1 and "too large" in book["scores"]["A1"].value
    assert book["loadings"].max_row == 5


def test_an_input_is_never_overwritten(tmp_path):
    (data := tmp_path / "scores.csv").write_text("mine")
    with pytest.raises(UserError, match="overwrite"):
        write_files([("scores.csv", b"ours")], tmp_path, [data])
    assert data.read_text() == "mine"
