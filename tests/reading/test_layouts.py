import io
import zipfile

import numpy as np
import pandas as pd
import pytest
from numpy.testing import assert_allclose

from pca_engine import account, analyze, annotate, read_table
from tests.tables import as_csv, factors, said

ROWS = ["1.5,20.25,3", "2.5,18.5,1", "0.5,22.75,4", "4.5,19.5,2", "3.5,25.25,2", "2.25,21.5,5"]
VALUES = np.array([row.split(",") for row in ROWS], float)


def file(*lines):
    return "\n".join(lines).encode()


@pytest.mark.parametrize(
    ("data", "names"),
    [
        (file(*ROWS), ["V1", "V2", "V3"]),
        (file("a,a,", *ROWS), ["a", "a (2)", "V3"]),
        (file("2001,2002,2003", *ROWS), ["2001", "2002", "2003"]),
        (file("a,b,c", *(f"r{at},{row}" for at, row in enumerate(ROWS))), ["a", "b", "c"]),
        (file(",a,b,c", *(f"{at},{row}" for at, row in enumerate(ROWS))), ["a", "b", "c"]),
        (file("left,,right", "x,y,x", *ROWS), ["left x", "left y", "right x"]),
        (
            file("a   b  c", *(row.replace(",", "   ", 1).replace(",", " ") for row in ROWS)),
            ["a", "b", "c"],
        ),
        (
            file(
                "a,b,c,",
                *(f"{row},{total}" for row, total in zip(ROWS, VALUES.sum(axis=1), strict=True)),
            ),
            ["a", "b", "c"],
        ),
        (file("a,b,c,k,e", *(f"{row},7," for row in ROWS)), ["a", "b", "c"]),
        (
            file(
                "sample_id,year,day,a,b,c",
                *(
                    f"{7 * at**2},{2001 + at % 2},0{at + 1}/03/2020,{row}"
                    for at, row in enumerate(ROWS)
                ),
            ),
            ["a", "b", "c"],
        ),
    ],
)
def test_headers_and_roles(data, names):
    result = analyze(data)
    assert list(result.variables) == names
    assert_allclose(result.z.values, VALUES)


def test_tiny_units_are_not_constants():
    assert len(analyze(as_csv(factors() * 1e-15)).variables) == 6


def test_a_stray_word_makes_one_named_gap():
    table = read_table(file("a,b,c", *ROWS, "1.25,broken,3"))
    assert np.isnan(table.numbers).sum() == 1
    assert "“b” was read as a gap: “broken”" in said(table.notices)


def test_na_and_none_are_labels_in_a_text_column():
    kinds = ["NA", "None", "EU"] * 2
    table = read_table(file("a,b,c,zone", *map(",".join, zip(ROWS, kinds, strict=True))))
    assert table.texts["zone"].texts() == kinds


@pytest.mark.parametrize("row", ["9.5,8.5", "9.5,8,5,7"])
def test_a_shifted_row_is_read_named_and_not_fitted(row):
    result = analyze(file("a,b,c", *ROWS[:3], row, *ROWS[3:]))
    assert result.table.rows == 7
    assert_allclose(result.z.values, VALUES)
    assert "Line 5 is kept out" in said(result.notices)
    assert "shifted" in account(result).loc["4", "reason"]


def test_an_ambiguous_mark_is_named_and_can_be_overruled():
    data = file("a;b", "1.234;5", "2.345;7", "3.456;2", "4.567;9")
    assert read_table(data).origin.ambiguous == ("a",)
    assert "“a”" in said(read_table(data).notices)
    assert read_table(data, point_columns=["a"]).column("a")[0] == 1.234
    assert read_table(data, comma_columns=["a"]).column("a")[0] == 1234


def test_the_first_decimal_and_accent_may_come_late():
    lines = ["a;b;place", *(f"{at % 97};{at % 89};plain" for at in range(200_000)), "0,5;1;Logroño"]
    table = read_table("\r\n".join(lines).encode("cp1252"))
    assert (table.column("a")[-1], table.texts["place"].levels) == (0.5, ["plain", "Logroño"])


def test_guesses_can_be_overruled():
    data = "\n".join(["junk,1,2", "длина,b,c", *ROWS, "99,99.0,1"]).encode("cp1251")
    table = read_table(data, encoding="cp1251", header_row=2, gap_codes=["99"])
    assert table.names == ("длина", "b", "c")
    assert np.isnan(table.numbers[-1]).tolist() == [True, True, False]


def test_a_workbook_opens_on_its_first_table():
    frame, stream = factors(12), io.BytesIO()
    with pd.ExcelWriter(stream, engine="openpyxl") as book:
        pd.DataFrame({"About": ["see the next sheet"]}).to_excel(
            book, sheet_name="Cover", index=False
        )
        frame.to_excel(book, sheet_name="Data", index=False, startrow=2, startcol=1)
        (frame * 2).to_excel(book, sheet_name="Double", index=False)
    assert_allclose(analyze(stream.getvalue()).z.values, frame)
    assert_allclose(analyze(stream.getvalue(), sheet="Double").z.values, frame * 2)


def test_open_document_and_parquet():
    office = "urn:oasis:names:tc:opendocument:xmlns"
    cell = '<table:table-cell office:value-type="float" office:value="{}"/>'
    rows = "".join(
        f"<table:table-row>{''.join(map(cell.format, row))}</table:table-row>" for row in VALUES
    )
    with zipfile.ZipFile(stream := io.BytesIO(), "w") as archive:
        archive.writestr("mimetype", "application/vnd.oasis.opendocument.spreadsheet")
        archive.writestr("META-INF/manifest.xml", "<manifest:manifest/>")
        archive.writestr(
            "content.xml",
            f'<office:document-content xmlns:office="{office}:office:1.0" '
            f'xmlns:table="{office}:table:1.0"><office:body><office:spreadsheet>'
            f'<table:table table:name="One">{rows}</table:table>'
            "</office:spreadsheet></office:body></office:document-content>",
        )
    assert_allclose(read_table(stream.getvalue()).numbers, VALUES)
    assert_allclose(read_table(factors().to_parquet()).numbers, factors())


def test_samples_in_columns_with_annotation_rows():
    lines = [",s1,s2,s3,s4,s5,s6", "batch,x,x,x,y,y,y"]
    lines += [
        ",".join([name, *map(str, column)]) for name, column in zip("abc", VALUES.T, strict=True)
    ]
    result = analyze(file(*lines), transpose=True)
    assert_allclose(result.z.values, VALUES)
    assert list(result.scores.index) == ["s1", "s2", "s3", "s4", "s5", "s6"]
    assert result.grouping("batch").texts() == list("xxxyyy")


def test_annotations_join_by_identifier_in_any_order():
    table = read_table(file("name,a,b,c", *(f"s{at},{row}" for at, row in enumerate(ROWS))))
    notes = ["s0,x", "s1,y", "s2,z", "s3,x", "s3,y", "s4,y", "s9,x"]
    for lines in (notes, notes[::-1]):
        joined = annotate(table, read_table(file("sample,kind", *lines)))
        assert joined.texts["kind"].texts() == ["x", "y", "z", "", "y", ""]
        assert all(f"“{name}”" in said(joined.notices) for name in ("s3", "s5", "s9"))
