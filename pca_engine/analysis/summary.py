"""`summary.json`."""

from contextlib import suppress
from typing import Any

import numpy as np

from pca_engine.analysis.labelled import Analysis
from pca_engine.diagnostics.retention import cumulative
from pca_engine.language import Wording
from pca_engine.problems import UserError

NAMES_IN_A_NOTICE = 1_000


def summary(analysis: Analysis) -> dict[str, Any]:
    table, wording = analysis.table, Wording(most=NAMES_IN_A_NOTICE)
    means = table.statistics()["mean"]
    suggested = {name: rule.components for name, rule in analysis.rules.items()}
    suggested["cumulative_80"] = cumulative(analysis.classical, 0.8)
    adequacy: dict[str, Any] = dict.fromkeys(["kmo", "bartlett_chi2", "bartlett_df", "bartlett_p"])
    with suppress(UserError):
        found = analysis.adequacy
        adequacy = dict(
            zip(adequacy, [found.kmo, found.chi2, found.freedom, found.p_value], strict=True)
        )
    distances = analysis.row_distances if analysis.orthogonal else None
    return {
        "table": {
            "rows": table.rows,
            "columns": len(table.names),
            "means": {
                name: mean if np.isfinite(mean) else None
                for name, mean in zip(table.numeric, means.tolist(), strict=True)
            },
        },
        "notices": [notice.text(wording) for notice in analysis.notices],
        "checks": [check.text(wording) for check in analysis.checks],
        "rows_used": len(analysis.rows),
        "variables": list(analysis.variables),
        "method": analysis.method,
        "components": analysis.kept,
        "eigenvalues": analysis.fit.eigenvalues.tolist(),
        "explained_ratio": analysis.shares.tolist(),
        "suggested_components": suggested,
        "readings": [str(analysis.reading(at)) for at in range(analysis.kept)],
        "adequacy": adequacy,
        "outliers": analysis.outliers if distances else [],
        "outliers_expected": distances and distances.expected,
        "limits": distances and vars(distances.limits),
        "accuracy": analysis.fit.details.get("accuracy"),
    }
