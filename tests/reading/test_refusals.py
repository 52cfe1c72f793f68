import gzip

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from pca_engine import UserError, analyze, summary
from tests.tables import as_csv, factors


@pytest.mark.parametrize(
    ("data", "cause"),
    [
        (b"", "empty"),
        (b"a,b,c\n", "no data rows"),
        (b"\x89PNG\r\n\x1a\n\0\0\0\rIHDR" + bytes(range(256)), "not a table"),
        (b"PK\x03\x04broken", "workbook"),
        (gzip.compress(b"a,b\n1,2\n" * 99)[:-9], "gzip"),
        (b"a,b\nx,1\ny,5\nz,2\n", "two numeric columns"),
        (b"a,b\n1,2\n1,2\n1,2\n", "constant"),
        (b"a,b\n1,2\n", "two rows"),
        (b'a,b,c\n1,2,x\n3,5,"y\n4,1,z\n', "Line 3 opens a quotation mark"),
    ],
)
def test_unusable_files_name_the_cause(data, cause):
    with pytest.raises(UserError) as refusal:
        analyze(data)
    assert cause in str(refusal.value)


@pytest.mark.parametrize(
    ("name", "value", "data"),
    [
        ("PCA_MAX_FILE_MB", "1", lambda: gzip.compress(b"1,2\n" * 300_000)),
        ("PCA_MAX_CELLS", "500", lambda: as_csv(factors(seed=31))),
        ("PCA_MAX_CELLS", "500", lambda: factors(seed=31).to_parquet()),
        ("PCA_MAX_COLUMNS", "5", lambda: as_csv(factors(seed=32))),
        ("PCA_MEMORY_MB", "20", lambda: b"1,2\n3,5\n" * 200_000),
    ],
)
def test_limits(monkeypatch, name, value, data):
    monkeypatch.setenv(name, value)
    with pytest.raises(UserError, match=name):
        analyze(data())


CELLS = [
    "1",
    "2.5",
    "-3,5",
    "7",
    "1e300",
    "",
    " ",
    "NA",
    "x",
    '"',
    "id",
    "Total",
    "#",
    "1.234",
    "é",
]


@settings(max_examples=500)
@given(
    st.lists(st.lists(st.sampled_from(CELLS), max_size=5), max_size=9),
    st.sampled_from(",; \t"),
    st.booleans(),
)
def test_any_text_is_analysed_or_refused(rows, separator, transpose):
    data = "\n".join(separator.join(row) for row in rows).encode()
    try:
        found = summary(analyze(data, transpose=transpose))
    except UserError as refusal:
        assert str(refusal).endswith(".")
    else:
        assert sum(found["explained_ratio"]) == pytest.approx(1)
