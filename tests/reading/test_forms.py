"""A random table, written in a random combination of forms, reads back as the same numbers."""

import gzip
import unicodedata

import numpy as np
from hypothesis import given, settings
from hypothesis import strategies as st
from numpy.testing import assert_allclose

from pca_engine import read_table

NAMES = ["presión", "añil", "PC1", "tamaño medio", "río", "área"]
EXTRAS = [
    *("title", "comment", "units", "repeated header", "total", "source", "empty rows", "sep line"),
    *("quoted", "padded", "trailing separator", "empty column", "decomposed", "gzip", "minus"),
]


def spelled(value, style, comma, minus):
    text = {
        "plain": f"{value:.2f}",
        "exponent": f"{value:.9E}",
        "percent": f"{value:.2f}%",
        "currency": f"{value:.2f} €",
        "thousands": f"{value:,.2f}",
        "spaces": f"{value:,.2f}".replace(",", "\xa0"),
    }[style]
    text = text.translate(str.maketrans(".,", ",.")) if comma else text
    return "−" + text[1:] if minus and value < 0 else text


@settings(max_examples=400)
@given(
    shape=st.tuples(st.integers(6, 25), st.integers(2, 6)),
    separator=st.sampled_from(",;\t|"),
    comma=st.booleans(),
    encoding=st.sampled_from(["utf-8", "utf-8-sig", "utf-16", "cp1252"]),
    ending=st.sampled_from(["\n", "\r\n", "\r"]),
    styles=st.lists(
        st.sampled_from(["plain", "exponent", "percent", "currency", "thousands", "spaces"]),
        min_size=6,
        max_size=6,
    ),
    marker=st.sampled_from(["", "NA", "?", "-", "n.d.", "#N/A", "#DIV/0!", "inf"]),
    extras=st.sets(st.sampled_from(EXTRAS)),
    seed=st.integers(0, 999),
)
def test_any_combination_of_forms(
    shape, separator, comma, encoding, ending, styles, marker, extras, seed
):
    if encoding == "cp1252":
        extras -= {"decomposed", "minus"}
    values = np.random.default_rng(seed).normal(500, 2_000, shape).round(2)
    values[3, 1] = np.nan
    names, labels = NAMES[: shape[1]], [f"sitio ñ{at}" for at in range(shape[0])]

    def cells(row):
        return [
            marker if np.isnan(v) else spelled(v, style, comma, "minus" in extras)
            for v, style in zip(row, styles, strict=False)
        ]

    def line(row):
        row = [row[0], "", *row[1:]] if "empty column" in extras else row
        pad = " " * ("padded" in extras)
        row = [f'"{c}"' if "quoted" in extras or separator in c else pad + c + pad for c in row]
        return separator.join(row) + separator * ("trailing separator" in extras)

    header = line(["lugar", *names])
    body = [line([label, *cells(row)]) for label, row in zip(labels, values, strict=True)]
    if "repeated header" in extras:
        body.insert(4, header)
    if "empty rows" in extras:
        body[2:2] = ["", line([""] * (shape[1] + 1))]
    before = {
        "sep line": f"sep={separator}",
        "title": "Informe de campo 2024",
        "comment": "# versión 2",
    }
    after = {
        "total": line(["Total", *cells(np.nansum(values, axis=0))]),
        "source": "Fuente: elaboración propia",
    }
    lines = [text for extra, text in before.items() if extra in extras] + [header]
    lines += [line(["", *["(mg/L)"] * shape[1]])] * ("units" in extras) + body
    text = ending.join(lines + [text for extra, text in after.items() if extra in extras]) + ending
    data = (unicodedata.normalize("NFD", text) if "decomposed" in extras else text).encode(encoding)

    table = read_table(gzip.compress(data) if "gzip" in extras else data)
    assert table.with_role("variable") == names, text
    assert table.texts["lugar"].texts() == labels, text
    assert_allclose(table.block(np.arange(table.rows), names), values, rtol=1e-12, err_msg=text)
    assert not table.damaged
