"""Tables as a reader sees them: exports keep their English keys, pages and reports don't."""

import numpy as np
import pandas as pd

from pca_engine.analysis import Analysis
from pca_engine.language import N_, _, number

HEADINGS = {
    "component": N_("Component"),
    "eigenvalue": N_("Eigenvalue"),
    "explained_ratio": N_("Share of variance"),
    "cumulative": N_("Cumulative"),
    "variable": N_("Variable"),
    "row": N_("Row"),
    "category": N_("Category"),
    "grouping": N_("Grouping"),
    "communality": N_("Communality"),
    "low": N_("Lower end"),
    "high": N_("Upper end"),
    "value": N_("Value"),
    "statistic": N_("Statistic"),
    "critical": N_("Critical value"),
    "sparse_part": N_("Sparse part"),
    "effect": N_("Effect (Cohen's d)"),
    "selected_mean": N_("Mean of the selected"),
    "other_mean": N_("Mean of the others"),
    "name": N_("Name"),
    "kind": N_("Kind"),
    "outcome": N_("Outcome"),
    "reason": N_("Reason"),
    "gaps": N_("Gaps"),
    "mean": N_("Mean"),
    "deviation": N_("Standard deviation"),
    "min": N_("Minimum"),
    "max": N_("Maximum"),
}
SYMBOLS = {"t2": "T²", "q": "Q", "kmo": "KMO", "lof": "LOF"}
PERCENTAGES = ("explained_ratio", "cumulative")


def heading(key: object) -> str:
    return _(HEADINGS[str(key)]) if key in HEADINGS else SYMBOLS.get(str(key), str(key))


def cell_format(key: object, values: np.ndarray) -> str:
    """One number of decimals down a column, where its sizes allow."""
    values = values[~np.isnan(values)]
    size = np.abs(values).max(initial=0)
    if key in PERCENTAGES:
        return ".1%"
    if size < 1e12 and (values % 1 == 0).all():
        return ",.0f" if size >= 1e4 else ".0f"
    return ".3f" if 0.01 <= size < 100 else ",.1f" if 100 <= size < 1e12 else ".3g"


def cell_text(value: float, spec: str) -> str:
    if value != value:
        return ""
    lost = spec == ",.1f" and 0 < abs(value) < 1
    return number(value, ".3g" if lost else f"z{spec}")


def rules_table(analysis: Analysis) -> pd.DataFrame:
    rules = analysis.rules.values()
    columns = {
        _("Components"): [
            "–" if rule.components is None else str(rule.components) for rule in rules
        ],
        _("Reason"): [str(rule.reason) for rule in rules],
    }
    return pd.DataFrame(columns, pd.Index([str(rule.name) for rule in rules], name=_("Rule")))


def odd_rows(analysis: Analysis, most: int) -> pd.DataFrame:
    """The rows beyond a limit, the farthest first."""
    found = analysis.row_distances
    worst = found.worst(most)
    index = pd.Index(analysis.labels(analysis.rows[worst]), name=analysis.label_column or "row")
    return pd.DataFrame({"t2": found.t2[worst], "q": found.q[worst]}, index)
