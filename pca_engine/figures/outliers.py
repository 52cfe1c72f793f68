"""T² and Q as pictures."""

from collections.abc import Callable

import numpy as np
from plotly.graph_objects import Figure

from pca_engine.analysis import Analysis
from pca_engine.analysis.projection import Projection
from pca_engine.diagnostics.distances import Distances, Limits, causes
from pca_engine.figures import points
from pca_engine.figures.biplot import new_points
from pca_engine.figures.theme import BLUE, RED, Spec, axis, figure, literal, rule
from pca_engine.figures.variables import bars
from pca_engine.figures.view import View
from pca_engine.language import _
from pca_engine.problems import Message

MOST_POINTS = 5_000
MOST_IN_ORDER = 1_500
Labels = Callable[[np.ndarray], list[str]]


def _axes() -> Spec:
    return {
        "xaxis": axis(_("T²: distance within the model"), rangemode="tozero", showgrid=True),
        "yaxis": axis(_("Q: distance from the model"), rangemode="tozero"),
    }


def _rules(limits: Limits) -> list[Spec]:
    return [rule(limit, across) for limit, across in ((limits.t2, "x"), (limits.q, "y")) if limit]


def distance_plot(
    analysis: Analysis, view: View, most: int = MOST_POINTS, vector: bool = False
) -> Figure:
    found, colours = analysis.row_distances, points.colouring(analysis, view)
    at = points.drawn([found.t2, found.q], colours, most)
    traces = points.point_traces(analysis, at, [found.t2[at], found.q[at]], colours, vector=vector)
    worst, notes, taken = found.worst(8), [], np.empty((0, 2))
    extent = np.array([found.t2.max(), found.q.max() or 1])
    for row, label in zip(worst, analysis.labels(analysis.rows[worst]), strict=True):
        place = np.array([found.t2[row], found.q[row]])
        if np.all(np.any(np.abs(taken - place) / extent > [0.12, 0.05], axis=1)):
            taken = np.vstack([taken, place])
            notes.append(
                {
                    "x": place[0],
                    "y": place[1],
                    "text": literal(label, 20),
                    "showarrow": False,
                    "yshift": 14,
                }
            )
    layout = {
        "shapes": _rules(found.limits),
        "annotations": notes,
        "legend": points.key_layout(colours),
    }
    return figure(traces, 460, **layout, **_axes())


def order_by(analysis: Analysis, name: str) -> np.ndarray:
    """Each fitted row's place along a control chart: its number, or its entry in a column."""
    if not name:
        return analysis.rows + 1
    if name in analysis.table.position:
        return analysis.table.column(name)[analysis.rows]
    column = analysis.grouping(name)
    return np.array([*map(literal, column.levels), ""], object)[column.codes]


def control_chart(
    distances: Distances,
    order: np.ndarray,
    title: str,
    names: np.ndarray,
    labels_of: Labels,
) -> Figure:
    """T² above Q, against row number or time. `names` holds the rows' positions in their table."""
    at = np.sort(points.drawn([distances.t2, distances.q], None, MOST_IN_ORDER))
    text, traces, shapes = [literal(label) for label in labels_of(at)], [], []
    for number, values, limit in (
        ("", distances.t2, distances.limits.t2),
        ("2", distances.q, distances.limits.q),
    ):
        colours = [RED if limit and value > limit else BLUE for value in values[at]]
        trace = {
            "type": "scatter",
            "mode": "markers",
            "x": order[at],
            "y": values[at],
            "yaxis": f"y{number}",
        }
        hover = {
            "text": text,
            "customdata": names[at].tolist(),
            "hovertemplate": "%{text}: %{y:.3g}<extra></extra>",
        }
        traces.append(
            trace | hover | {"marker": {"color": colours, "size": 7}, "showlegend": False}
        )
        shapes += [rule(limit, "y", number)] if limit else []
    return figure(
        traces,
        440,
        shapes=shapes,
        xaxis=axis(literal(title), anchor="y2", zeroline=False),
        yaxis=axis("T²", domain=[0.54, 1], rangemode="tozero"),
        yaxis2=axis("Q", domain=[0, 0.46], rangemode="tozero"),
    )


def new_rows_chart(new: Projection) -> Figure:
    assert new.distances
    return control_chart(new.distances, new.rows + 1, _("Row"), new.rows, new.labels)


def new_rows_map(new: Projection) -> Figure:
    """For a saved model, whose own rows are not at hand."""
    columns = [*new.scores.T[:2], np.zeros(len(new.rows))][:2]
    titles = [*new.model.names[:2], ""]
    axes = {"xaxis": axis(titles[0]), "yaxis": axis(titles[1], scaleanchor="x")}
    return figure([new_points(new, columns, _("new rows"))], 440, **axes)


def _larger_cause(
    prepared_row: np.ndarray, analysis: Analysis, limits: Limits
) -> tuple[np.ndarray, bool]:
    """Each variable's part of the distance that is farther out, and whether that is Q."""
    t2, q = causes(prepared_row, analysis.fit, analysis.kept)
    by_q = bool(q.sum() / (limits.q or np.inf) > t2.sum() / (limits.t2 or np.inf))
    return (q if by_q else t2), by_q


def cause_bars(prepared_row: np.ndarray, analysis: Analysis, limits: Limits) -> Figure:
    parts, by_q = _larger_cause(prepared_row, analysis, limits)
    return bars(parts, analysis.variables, _("Part of Q") if by_q else _("Part of T²"), most=8)


def main_cause(prepared_row: np.ndarray, label: str, analysis: Analysis, limits: Limits) -> Message:
    parts, by_q = _larger_cause(prepared_row, analysis, limits)
    return Message(
        "Row {label}: {name} makes {share:.0%} of its {distance}.",
        label=label,
        name=analysis.variables[int(parts.argmax())],
        share=float(parts.max() / (parts.sum() or 1)),
        distance=Message("Q, which is large when a row breaks the usual relations")
        if by_q
        else Message("T², which is large when a row is extreme in the usual way"),
    )
