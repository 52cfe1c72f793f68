import numpy as np
import pandas as pd
import pytest
from numpy.testing import assert_allclose

from pca_engine import analyze, read_table
from tests.tables import said

VALUES = np.array([39.1, -4.25, 170.0, 12.5, 8.75, 61.0, 23.5, 0.5])


def with_column(cells):
    rows = [f"{at * at % 7};{cell};{at * 5 % 3}" for at, cell in enumerate(cells)]
    return "\n".join(["a;size;b", *rows]).encode()


@pytest.mark.parametrize("unit", [" mm", "cm", " °C", "km/h", " puntos", "\xa0µg/L", "kWh"])
@pytest.mark.parametrize("mark", [".", ","])
def test_a_unit_in_every_cell_leaves_the_numbers(unit, mark):
    result = analyze(with_column(f"{value:g}{unit}".replace(".", mark) for value in VALUES))
    assert result.variables == ("a", "size", "b")
    assert_allclose(result.table.column("size"), VALUES)
    assert f"without the unit “{unit.strip()}”" in said(result.notices)


def test_every_column_may_have_a_unit_and_gaps():
    table = read_table(b"h,w\n170 cm,65 kg\n182 cm,NA\n,80.5 kg\n165 cm,59 kg\n158 cm,52 kg\n")
    assert_allclose(table.column("h"), [170, 182, np.nan, 165, 158])
    assert_allclose(table.column("w"), [65, np.nan, 80.5, 59, 52])


@pytest.mark.parametrize(
    "cells",
    [
        ["5 kg", "300 g", "2 kg", "7 kg", "450 g", "1 kg", "3 kg", "4 kg"],
        ["5 mg", "10 mg"] * 4,
        ["<0.01"] * 5 + ["0.02", "0.5", "0.07"],
    ],
)
def test_what_is_nearly_numeric_is_left_out_with_a_notice(cells):
    result = analyze(with_column(cells))
    assert (result.variables, result.roles["size"]) == (("a", "b"), "grouping")
    assert "mixed with text, or stored as text): “size”" in said(result.notices)


def test_numbers_stored_as_text_are_named():
    frame = pd.DataFrame({"a": VALUES, "size": VALUES.astype(str), "b": VALUES**2})
    assert "stored as text): “size”" in said(analyze(frame).notices)


def test_names_that_start_with_a_number_stay_names():
    result = analyze(with_column(f"{101 + 3 * at}T" for at in range(8)))
    assert (result.label_column, result.variables) == ("size", ("a", "b"))


def test_a_trailing_minus():
    cells = [f"{-value:g}-" if value < 0 else f"{value:g}" for value in VALUES]
    assert_allclose(read_table(with_column(cells)).column("size"), VALUES)
