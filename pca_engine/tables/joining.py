"""Columns from elsewhere: a second file of annotations, or a group of selected rows."""

from collections import Counter
from dataclasses import replace

import numpy as np

from pca_engine.cache import RESULTS, digest
from pca_engine.problems import Message, Notice, UserError
from pca_engine.tables.names import unique_names
from pca_engine.tables.table import Categories, Role, Table


def annotate(table: Table, other: Table, by: str | None = None) -> Table:
    """Adds the columns of `other`, matched by identifier. They describe, and are never fitted."""
    key = (*table.key, "annotated", other.key, by)
    return RESULTS.get(key, lambda: replace(_joined(table, other, by), key=key))


def _identifiers(table: Table) -> list[str]:
    return [name for name in table.names if table.roles[name] != "variable"][:20] or [
        table.names[0]
    ]


def _matching_columns(table: Table, other: Table, by: str | None) -> tuple[str, str]:
    """The two columns that share the most distinct values."""
    if by is not None:
        other.require([by])
    theirs = {n: set(other.categories(n).levels) for n in ([by] if by else _identifiers(other))}
    shared = {
        (mine, name): len(levels.intersection(table.categories(mine).levels))
        for mine in _identifiers(table)
        for name, levels in theirs.items()
    }
    best = max(shared, key=shared.__getitem__)
    if not shared[best]:
        raise UserError(
            "No identifier of the annotations is in the table. The table has {mine}; the "
            "annotations have {theirs}. If the samples are in columns, transpose first.",
            mine=table.categories(best[0]).levels[:3],
            theirs=other.categories(best[1]).levels[:3],
        )
    return best


def _joined(table: Table, other: Table, by: str | None) -> Table:
    mine, theirs = _matching_columns(table, other, by)
    left, right = table.categories(mine).texts(), other.categories(theirs).texts()
    in_left, in_right = Counter(filter(None, left)), Counter(filter(None, right))
    usable = {
        label: row
        for row, label in enumerate(right)
        if in_right[label] == 1 and row not in other.damaged
    }
    match = np.array([usable.get(label, -1) for label in left])
    notices = [
        Notice("No annotation matches {ids}.", ids=sorted(in_left.keys() - in_right.keys())),
        Notice(
            "No row matches the annotations {ids}.", ids=sorted(in_right.keys() - in_left.keys())
        ),
        Notice("Repeated in the table, and annotated alike: {ids}.", ids=_repeated(in_left)),
        Notice("Repeated in the annotations, so not used: {ids}.", ids=_repeated(in_right)),
    ]
    added = [name for name in other.names if name != theirs]
    new = dict(zip(added, unique_names([*table.names, *added])[len(table.names) :], strict=True))
    numeric = [name for name in added if name not in other.texts]
    numbers = other.numbers[:, [other.position[name] for name in numeric]][match]
    numbers[match < 0] = np.nan
    texts = {
        new[name]: Categories.of_texts([cells[row] for row in match])
        for name in added
        if name in other.texts and (cells := [*other.texts[name].texts(), ""])
    }
    roles: dict[str, Role] = {
        new[name]: "supplementary" if other.roles[name] == "variable" else "grouping"
        for name in added
    }
    return replace(
        table,
        names=(*table.names, *new.values()),
        numeric=(*table.numeric, *(new[name] for name in numeric)),
        numbers=np.c_[table.numbers, numbers] if numeric else table.numbers,
        texts=table.texts | texts,
        roles=table.roles | roles,
        reasons=table.reasons | dict.fromkeys(roles, Message("it is an annotation")),
        notices=(
            *table.notices,
            Notice("Annotations were joined: {theirs} matches {mine}.", theirs=theirs, mine=mine),
            *(Notice("In the annotations: {notice}", notice=notice) for notice in other.notices),
            *(notice for notice in notices if notice.values["ids"]),
        ),
    )


def _repeated(counts: Counter[str]) -> list[str]:
    return sorted(label for label, count in counts.items() if count > 1)


def with_selections(table: Table, selections: dict[str, list[int]]) -> Table:
    """Adds, for each name, a grouping that is 1 on the given 1-based rows and 0 on the others."""
    for wanted, numbers in selections.items():
        codes = np.isin(np.arange(1, table.rows + 1), numbers).astype(np.int32)
        name = unique_names([*table.names, wanted])[-1]
        table = replace(
            table,
            key=(*table.key, name, digest(codes)),
            names=(*table.names, name),
            texts=table.texts | {name: Categories(codes, ["0", "1"])},
            roles=table.roles | {name: "grouping"},
            reasons=table.reasons | {name: Message("it is a saved selection")},
        )
    return table
