"""`reproduce.py` and `reproduce.R`: from the user's own file where a short script can read it."""

import io
from dataclasses import dataclass

import numpy as np
import pandas as pd

from pca_engine.analysis import Analysis
from pca_engine.export.project import Project
from pca_engine.export.rendering import render
from pca_engine.export.spreadsheets import csv_bytes
from pca_engine.tables.numbers import code_values
from pca_engine.tables.separators import CHARACTERS

R_ENCODINGS = {
    "utf_8": "UTF-8-BOM",
    "cp1252": "CP1252",
    "utf_16": "UTF-16",
    "utf_16_le": "UTF-16LE",
}
MOST_LISTED = 300
_CHECKED_CELLS = 500_000


@dataclass(frozen=True)
class Plan:
    """How a script reads the original file. Lines and fields count from 1."""

    encoding: str
    r_encoding: str
    separator: str  # empty for runs of white space
    first: int
    last: int
    left_out: list[int]
    width: int
    fields: list[int]
    decimal: str
    noise: str  # a pattern of what is removed from a number
    gap_codes: list[float]
    fill: bool


def script_files(project: Project) -> dict[str, bytes]:
    analysis, plan = project.analysis, _plan(project)
    z, settings = analysis.z, analysis.settings
    values = {
        "plan": plan,
        "names": analysis.variables,
        "cleaning": settings.cleaning,
        "scale": analysis.scaling.scale,
        "convention": analysis.scaling.convention,
        "weighted": z.weights is not None,
        "classical": analysis.method == "classical",
        "rank": len(analysis.classical.eigenvalues),
        "kept": min(analysis.kept, len(analysis.classical.eigenvalues)),
    }
    files = {name: render(name, **values) for name in ("reproduce.py", "reproduce.R")}
    if plan is None:
        prepared = analysis.by_row(z.rows(), analysis.variables)
        if z.weights is not None:
            prepared.insert(0, "weight", z.weights, allow_duplicates=True)
        files["prepared.csv"] = csv_bytes(prepared)
    return files


def _plan(project: Project) -> Plan | None:
    analysis, source = project.analysis, project.source
    table, cleaned = analysis.table, analysis.cleaned
    reading, lines = table.reading, table.origin.lines
    short_steps = (
        analysis.settings.cleaning.transform in ("none", "log")
        and cleaned.weights is None
        and (cleaned.imputer is None or not len(cleaned.imputer.shrinkage))
        and analysis.scaling.scale != "mad"
    )
    plain_text = (
        table.origin.format == "text" and not reading.transpose and reading.separator != "aligned"
    )
    if (
        not (source and short_steps and plain_text)
        or lines is None
        or source.data.startswith(b"\x1f\x8b")
    ):
        return None
    field = {name: at + 1 for at, name in enumerate(table.origin.fields)}
    if not field.keys() >= set(analysis.variables):
        return None
    used = lines[analysis.rows]
    others = np.delete(np.arange(table.rows), analysis.rows)
    gaps = np.isnan(table.block(others, analysis.variables))
    # The script drops these by itself.
    others = others[~(gaps.all(axis=1) if cleaned.imputer else gaps.any(axis=1))]
    left_out = sorted(
        line for line in {*lines[others].tolist(), *table.skipped} if used[0] < line < used[-1]
    )
    encoding, comma = reading.encoding or "utf_8", reading.decimal == "comma"
    codes = code_values(reading.gap_codes) if reading.gap_codes else np.empty(0)
    plan = Plan(
        "utf_8_sig" if encoding == "utf_8" else encoding,
        R_ENCODINGS.get(encoding, encoding.upper().replace("_", "-")),
        CHARACTERS.get(reading.separator or "comma", ""),
        int(used[0]),
        int(used[-1]),
        left_out,
        len(field),
        [field[name] for name in analysis.variables],
        "," if comma else ".",
        "[ %$€£\xa0" + ("." if comma else ",") + "]",
        codes[~np.isnan(codes)].tolist(),
        cleaned.imputer is not None,
    )
    return (
        plan if len(left_out) <= MOST_LISTED and _works(plan, source.data, analysis, used) else None
    )


def _works(plan: Plan, data: bytes, analysis: Analysis, used: np.ndarray) -> bool:
    """Reads the fitted lines (of a large file, a spread) as the script will, and compares."""
    lines = io.StringIO(data.decode(plan.encoding), newline=None).read().split("\n")
    wanted = np.zeros(len(used), bool)
    wanted[:: 1 + len(used) * len(plan.fields) // _CHECKED_CELLS] = True
    wanted[np.flatnonzero(np.diff(used) > 1)[:2_000]] = True  # a quoted cell may span lines
    text = "\n".join(lines[line - 1] for line in used[wanted])
    columns = [field - 1 for field in plan.fields]
    try:
        cells = pd.read_csv(
            io.StringIO(text),
            sep=plan.separator or r"\s+",
            header=None,
            dtype=str,
            skipinitialspace=True,
        )
        flat = pd.Series(cells[columns].to_numpy().ravel(), dtype="str")
    except ValueError, KeyError:
        return False
    flat = flat.str.replace(plan.noise, "", regex=True).str.replace(plan.decimal, ".")
    found = pd.to_numeric(flat, errors="coerce").to_numpy(float, copy=True).reshape(len(cells), -1)
    found[np.isinf(found) | np.isin(found, plan.gap_codes)] = np.nan
    ours = analysis.table.block(analysis.rows[wanted], analysis.variables)
    return found.shape == ours.shape and np.allclose(
        found, ours, rtol=1e-12, atol=0, equal_nan=True
    )
