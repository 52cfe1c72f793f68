"""Reads the table for the user: what would quietly spoil a PCA."""

from collections.abc import Iterator, Sequence

import numpy as np

from pca_engine.methods.fit import Fit
from pca_engine.numerics.scaled import Scaled
from pca_engine.problems import Message
from pca_engine.tables.names import words
from pca_engine.tables.table import Table

GAP_CODES = (-9999, -999, -99, -9, -1, 9, 88, 98, 99, 888, 999, 9999, 99999)
CATEGORY_WORDS = {
    *("class", "clase", "group", "grupo", "type", "tipo", "label", "target", "category", "sex"),
    *("categoria", "cluster", "batch", "lote", "sexo", "gender", "region", "species", "especie"),
}
FEATURE_WORDS = {
    *("gene", "genes", "gen", "probe", "feature", "variable", "protein", "proteina", "otu"),
    *("metabolite", "metabolito", "transcript", "wavelength", "wavenumber", "analyte", "taxon"),
}
_LOOKED_AT_CELLS = 2_000_000
_MOST_FINDINGS = 5


def suspected_gap_codes(values: np.ndarray, names: Sequence[str]) -> dict[int, list[str]]:
    """A round code at the end of a column, farther from the other values than they spread."""
    found: dict[int, list[str]] = {}
    for sign, ends in ((1, np.fmax.reduce(values)), (-1, np.fmin.reduce(values))):
        for at in np.flatnonzero(np.isin(ends, GAP_CODES))[:500].tolist():
            rest = values[:, at][values[:, at] != ends[at]]
            rest = sign * rest[~np.isnan(rest)]
            if len(rest) < 5 or np.ptp(rest) == 0 or sign * ends[at] < 0:
                continue
            distance = sign * ends[at] - rest.max()
            lone_negative = ends[at] < -1 and rest.max() <= 0
            if distance >= 0.75 * np.ptp(rest) or lone_negative:
                found.setdefault(int(ends[at]), []).append(names[at])
    return found


def looks_transposed(table: Table) -> bool:
    """Rows named like measurements; or numbered columns, and rows of very different levels."""
    names, first = table.with_role("variable")[:200], table.names[0]
    if table.reading.transpose or len(names) < 3:
        return False
    if FEATURE_WORDS.intersection(words(first)):
        return True
    numbered = sum(name[-1].isdigit() and name[0].isalpha() for name in names) > 0.8 * len(names)
    if not numbered or table.roles[first] != "label" or first in table.position:
        return False
    values = table.block(np.arange(min(table.rows, 2_000)), names)
    values = values[~np.isnan(values).any(axis=1)]
    return len(values) > 2 and bool(values.mean(axis=1).var() > 0.7 * values.var())


def code_like(values: np.ndarray, names: Sequence[str]) -> Iterator[Message]:
    sample = values[:: 1 + values.size // _LOOKED_AT_CELLS]
    if len(sample) < 12:
        return
    whole = np.flatnonzero(np.all(sample % 1 == 0, axis=0))
    steps = np.diff(sample[:, whole], axis=0)
    ordered, changes = np.all(steps >= 0, axis=0), np.count_nonzero(steps, axis=0)
    rising = [names[at] for at in whole[ordered & (changes == len(steps))]]
    blocks = ordered & (changes > 0) & (changes < len(steps) / 8) & (len(whole) < len(names) / 2)
    named = [bool(CATEGORY_WORDS.intersection(words(names[at]))) for at in whole.tolist()]
    if codes := [names[at] for at in whole[blocks | np.array(named, bool)]]:
        yield Message(
            "{names} looks like a code for groups, not a measurement. If so, make it a grouping.",
            names=codes,
        )
    if rising:
        yield Message(
            "{names} is whole and rises with every row, like an identifier. If it is one, "
            "leave it out.",
            names=rising,
        )


def dominance(fit: Fit, first_scores: np.ndarray, names: Sequence[str]) -> tuple[str | None, int]:
    """The variable, and the row (or -1), that makes the first component by itself."""
    weights, squares = fit.vectors[:, 0] ** 2, first_scores**2
    variable = names[int(weights.argmax())] if weights.max() > 0.9 else None
    lone = len(squares) >= 10 and squares.max() > 0.6 * squares.sum()
    return variable, int(squares.argmax()) if lone else -1


def redundancies(z: Scaled, rank: int, names: Sequence[str]) -> Iterator[Message]:
    """Duplicates, found by two random projections; sums, by elimination in the file's order."""
    rows, variables = z.shape
    if rank == variables or rows < 5:
        return
    probes = np.random.default_rng(0).standard_normal((rows, 2))
    prints = np.round(np.abs(z.covariance_with(probes)) / np.sqrt(z.variances)[:, None], 11)
    _, first, group, sizes = np.unique(
        prints, axis=0, return_index=True, return_inverse=True, return_counts=True
    )
    for same in np.flatnonzero(sizes > 1)[:_MOST_FINDINGS]:
        yield Message(
            "{names} are the same variable, up to units, so it counts more than once. Keep one.",
            names=[names[at] for at in np.flatnonzero(group == same).tolist()],
        )
    if rank >= rows - 1 or variables > 1_000:
        return
    distinct = np.sort(first)
    deviations = np.sqrt(z.variances[distinct])
    left = z.covariance()[np.ix_(distinct, distinct)] / np.outer(deviations, deviations)
    correlations, basis, found = left.copy(), [], 0
    for at in range(len(distinct)):
        if left[at, at] > 1e-10:
            basis.append(at)
            left[at:, at:] -= np.outer(left[at:, at], left[at, at:]) / left[at, at]
        elif (found := found + 1) <= _MOST_FINDINGS:
            weights = np.linalg.solve(correlations[np.ix_(basis, basis)], correlations[basis, at])
            yield Message(
                "{name} is an exact sum or combination of {others}, so it adds nothing new. "
                "Consider making it supplementary.",
                name=names[int(distinct[at])],
                others=[names[i] for i in distinct[basis][np.abs(weights) > 1e-6].tolist()],
            )
