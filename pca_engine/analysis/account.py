"""The account: what happened to every column, and to every row or line that was left out."""

from collections.abc import Iterator
from typing import TYPE_CHECKING

from pca_engine.analysis.labelled import Analysis, labelled
from pca_engine.language import N_, _
from pca_engine.problems import Message

if TYPE_CHECKING:
    from pandas import DataFrame

ROLE_NAMES = {
    "variable": N_("variable"),
    "supplementary": N_("supplementary"),
    "label": N_("row label"),
    "grouping": N_("grouping"),
    "weights": N_("weights"),
    "ignored": N_("ignored"),
}


def account(analysis: Analysis, most_rows: int | None = None) -> DataFrame:
    """In the current language. `most_rows` bounds the rows listed for each reason."""
    entries = list(_entries(analysis, most_rows))
    names, rest = [entry[0] for entry in entries], [entry[1:] for entry in entries]
    return labelled(rest, names, "name", ["kind", "outcome", "reason"])


def _entries(analysis: Analysis, most_rows: int | None) -> Iterator[tuple[str, str, str, str]]:
    table, cleaned = analysis.table, analysis.cleaned
    column, left_out = _("column"), _("left out")
    counts = [] if cleaned.gaps is None else cleaned.gaps.sum(axis=0).tolist()
    filled = dict(zip(cleaned.variables, counts, strict=False))
    outcomes = {role: _(name) for role, name in ROLE_NAMES.items()}
    for name, role in analysis.roles.items():
        if name in cleaned.dropped_columns:
            yield name, column, left_out, str(cleaned.dropped_columns[name])
        elif role == "variable":
            why = _("gaps filled: {cells}", cells=filled[name]) if filled.get(name) else ""
            yield name, column, outcomes[role], why
        else:
            reason = table.reasons[name] if role == table.roles[name] else Message("your choice")
            yield name, column, outcomes[role], str(reason)
    for line, reason in list(table.skipped.items())[:most_rows]:
        yield str(line), _("line"), _("skipped"), str(reason)
    for reason, rows in cleaned.dropped_rows:
        kind, why, shown = _("row"), str(reason), rows[:most_rows]
        for row, label in zip(shown.tolist(), analysis.labels(shown), strict=True):
            yield label, kind, left_out, str(table.damaged[row]) if row in table.damaged else why
