"""The tables of a project, by file name. Each is built only when it is asked for."""

from collections.abc import Callable
from functools import partial
from typing import Any

import numpy as np
import pandas as pd

from pca_engine.analysis import Analysis
from pca_engine.analysis.account import account
from pca_engine.embeddings.quality import linear_view, quality, verdict
from pca_engine.embeddings.request import Embedding, Request
from pca_engine.export.project import Project
from pca_engine.figures.panels import METHOD_NAMES
from pca_engine.figures.points import colour_column
from pca_engine.figures.view import View
from pca_engine.language import _
from pca_engine.problems import Message
from pca_engine.tables.names import unique_names

Tables = dict[str, Callable[[], pd.DataFrame]]


def result_tables(project: Project) -> Tables:
    analysis = project.analysis
    names = ["eigenvalues", "eigenvectors", "loadings", "correlations", "variable_cos2"]
    names += ["variable_contributions", "scores", "row_contributions"]
    optional = {
        ("row_cos2", "distances", "communalities"): analysis.orthogonal,
        ("supplementary_correlations",): analysis.with_role("supplementary"),
        ("category_v_tests", "eta_squared"): analysis.usable_groupings,
        ("rotated_loadings", "rotated_scores"): analysis.settings.retention.rotation != "none",
        ("sparse_cells",): analysis.method == "pcp",
    }
    names += [name for group, applies in optional.items() if applies for name in group]
    tables: Tables = {name: partial(getattr, analysis, name) for name in names}
    for name, placed in (
        ("supplementary_rows", analysis.supplementary),
        ("projected", project.new),
    ):
        if placed:
            tables[name] = placed.frame
    tables |= {found.method: partial(found.frame, analysis) for found in project.embeddings}
    return tables | {
        "account": partial(account, analysis),
        "data_with_scores": partial(beside_data, project),
    }


def beside_data(project: Project, rows: Any = slice(None)) -> pd.DataFrame:
    """The original columns, then the results: on the right rows, and blank where left out."""
    analysis, view, table = project.analysis, project.view, project.analysis.table
    added: dict[str, np.ndarray] = {}

    def add(names: list[str], at: np.ndarray, values: np.ndarray) -> None:
        for name, column in zip(names, values.T, strict=True):
            added.setdefault(name, np.full(table.rows, np.nan))[at] = column

    add(analysis.names, analysis.rows, analysis.score_matrix)
    if others := analysis.supplementary:
        add(analysis.names, others.rows, others.scores)
    if analysis.rotated:
        rotated = analysis.rotated_scores
        add(list(rotated.columns), analysis.rows, rotated.to_numpy())
    if view.clusters > 1:
        add(
            ["cluster"],
            analysis.rows,
            analysis.clusters(view.clusters, view.clustering).codes[:, None] + 1,
        )
    for found in project.embeddings:
        add(
            [f"{found.method}_D{at + 1}" for at in range(found.coordinates.shape[1])],
            found.rows,
            found.coordinates,
        )
    index_name, *names = unique_names([*table.names, "row", *added])[len(table.names) :]
    frame = table.frame(rows)
    results = pd.DataFrame(
        {n: column[rows] for n, column in zip(names, added.values(), strict=True)}, frame.index
    )
    return pd.concat([frame, results], axis=1).rename_axis(index_name)


def scoreboard(
    request: Request, embeddings: list[Embedding], grouping: str | None
) -> tuple[pd.DataFrame, Message]:
    scores = {
        _(METHOD_NAMES[found.method]): quality(request, found, grouping) for found in embeddings
    }
    columns = {
        _("Seconds"): [round(found.seconds, 2) for found in embeddings],
        _("Neighbour recall"): [score.recall for score in scores.values()],
        _("Trustworthiness"): [score.trustworthiness for score in scores.values()],
        _("Rank correlation of distances"): [score.rank_correlation for score in scores.values()],
    }
    if grouping:
        columns[_("Class separation")] = [score.separation or 0.0 for score in scores.values()]
    return pd.DataFrame(columns, pd.Index(list(scores), name=_("Method"))).round(3), verdict(scores)


def scored_grouping(analysis: Analysis, view: View) -> str | None:
    name = colour_column(analysis, view)
    return name if name in analysis.usable_groupings else None


def project_scoreboard(project: Project) -> tuple[pd.DataFrame, Message]:
    request = Request(project.analysis)
    return scoreboard(
        request,
        [linear_view(request, "classical"), *project.embeddings],
        scored_grouping(project.analysis, project.view),
    )
