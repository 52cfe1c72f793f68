"""Pictures of the variables: heatmaps, bars, curves and the correlation circle."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np
from plotly.graph_objects import Figure

from pca_engine.analysis import Analysis
from pca_engine.diagnostics.groups import correlations
from pca_engine.figures import labels, theme
from pca_engine.figures.biplot import Plane, axis_title
from pca_engine.figures.theme import axis, figure, line, literal, named_axis
from pca_engine.figures.view import View
from pca_engine.language import _
from pca_engine.problems import Message

MOST_VARIABLES = 40
MOST_BARS = 20


def heatmap(
    values: np.ndarray,
    rows: Sequence[str],
    columns: Sequence[str],
    title: str,
    reach: float | None = None,
    least: int = 260,
) -> Figure:
    reach = reach or float(np.nanmax(np.abs(values))) or 1.0
    trace = {
        "type": "heatmap",
        "z": values,
        "zmin": -reach,
        "zmax": reach,
        "colorscale": theme.DIVERGING,
        "colorbar": {"title": {"text": title, "side": "right"}, "thickness": 14},
        "xgap": 1,
        "ygap": 1,
        "texttemplate": ("%{z:.2f}" if 0.1 < reach < 100 else "%{z:.2g}")
        if len(columns) <= 14
        else "",
        "text": [[f"{literal(row)} · {literal(column)}" for column in columns] for row in rows],
        "hovertemplate": "%{text}: %{z:.3g}<extra></extra>",
    }
    height = int(np.clip(140 + 26 * len(rows), least, 680))
    return figure(
        [trace], height, xaxis=named_axis(columns), yaxis=named_axis(rows, autorange="reversed")
    )


def strongest(values: np.ndarray, most: int = MOST_VARIABLES) -> np.ndarray:
    """The rows with the largest entries, grouped by the column in which each peaks."""
    size = np.abs(values)
    chosen = np.argsort(-size.max(axis=1), kind="stable")[:most]
    return chosen[np.argsort(size[chosen].argmax(axis=1), kind="stable")]


def loadings_heatmap(analysis: Analysis, view: View) -> Figure:
    shown = range(min(analysis.kept, 14))
    loadings = analysis.loading_matrix(shown) * [view.sign(at) for at in shown]
    chosen = strongest(loadings)
    return heatmap(
        loadings[chosen],
        [analysis.variables[at] for at in chosen],
        analysis.names[:14],
        _("Loading"),
    )


def _correlations(analysis: Analysis) -> tuple[np.ndarray, list[str]]:
    """Related variables side by side; of many, those that the kept components hold best."""
    z = analysis.z
    chosen = strongest(analysis.correlation_matrix(range(analysis.kept)))

    def compute() -> np.ndarray:
        scale = z.scale[chosen] * np.sqrt(z.variances[chosen])
        values = z.values.take(chosen, 1)
        return replace(z, values=values, center=z.center[chosen], scale=scale).covariance()

    return analysis.derived("heatmap", compute), [analysis.variables[at] for at in chosen]


def correlation_heatmap(analysis: Analysis) -> Figure:
    values, names = _correlations(analysis)
    return heatmap(values, names, names, _("Correlation"), 1, least=380)


def closest_pair(analysis: Analysis) -> Message:
    values, names = _correlations(analysis)
    apart = np.abs(values) - 2 * np.eye(len(names))
    first, second = divmod(int(apart.argmax()), len(names))
    return Message(
        "The strongest correlation shown is {r:.2f}, between {first} and {second}.",
        r=values[first, second],
        first=names[first],
        second=names[second],
    )


def bars(
    values: np.ndarray,
    names: Sequence[str],
    title: str,
    bounds: np.ndarray | None = None,
    most: int = MOST_BARS,
) -> Figure:
    """The largest in size, with intervals if `bounds` gives their two ends."""
    chosen = np.argsort(-np.abs(values), kind="stable")[:most]
    shown = [names[at] for at in chosen]
    trace = {
        "type": "bar",
        "orientation": "h",
        "x": values[chosen],
        "marker": {"color": [theme.RED if value < 0 else theme.BLUE for value in values[chosen]]},
        "hovertext": [literal(name) for name in shown],
        "hovertemplate": "%{hovertext}: %{x:.3g}<extra></extra>",
    }
    if bounds is not None:
        low, high = bounds[:, chosen] - values[chosen]
        trace["error_x"] = {"type": "data", "array": high, "arrayminus": -low, "color": theme.GREY}
    layout = {"xaxis": axis(title, showgrid=True), "yaxis": named_axis(shown, autorange="reversed")}
    return figure([trace], 130 + 24 * len(chosen), **layout)


def correlation_circle(analysis: Analysis, view: View) -> Figure:
    plane = Plane(analysis, replace(view, biplot="distance"))
    tips = np.column_stack(
        plane.padded(list((analysis.correlation_matrix(plane.components) * plane.factors).T))
    )
    chosen = np.argsort(-np.hypot(*tips.T), kind="stable")[: max(view.arrows, 15)]
    placer, angle = labels.Placer((2.4, 2.4), (420, 420), reach=250), np.linspace(0, 2 * np.pi, 121)
    notes = labels.arrows(
        tips[chosen], [analysis.variables[at] for at in chosen], placer, theme.BLUE
    )
    traces = [line(np.cos(angle), np.sin(angle), colour=theme.FAINT, hoverinfo="skip")]
    if len(rest := np.delete(np.arange(len(tips)), chosen)):
        rest = rest[:: 1 + len(rest) // 2_000]
        hover: theme.Spec = {
            "text": [literal(analysis.variables[at]) for at in rest],
            "hoverinfo": "text",
        }
        dots: theme.Spec = {"mode": "markers", "marker": {"size": 4, "color": theme.GREY}}
        traces.append(
            line(tips[rest, 0], tips[rest, 1], name=_("other variables"), **dots, **hover)
        )
    if others := analysis.with_role("supplementary")[:10]:
        scores = np.column_stack(plane.scores[: len(plane.components)])
        found = np.array(
            [
                correlations(scores, analysis.table.column(n)[analysis.rows], analysis.z.weights)
                for n in others
            ]
        )
        ends = np.nan_to_num(np.column_stack(plane.padded(list(found.T))))
        notes += labels.arrows(ends, others, placer, theme.ORANGE)
        traces.append(line([None], [None], _("supplementary"), theme.ORANGE))
    layout = theme.equal_axes(*plane.titles)
    layout["xaxis"]["range"] = layout["yaxis"]["range"] = [-1.2, 1.2]
    return figure(traces, 520, annotations=notes, **layout)


def axis_positions(analysis: Analysis) -> np.ndarray | None:
    """The numbers that the names stand for, where they form an axis such as wavelength."""
    found = np.full(len(analysis.variables), np.nan)
    for at, name in enumerate(analysis.variables):
        text = name.removesuffix("nm").strip().replace(",", ".", 1)
        if text.replace(".", "", 1).isdecimal():
            found[at] = float(text)
    steps = np.diff(found[~np.isnan(found)])
    ordered = len(steps) >= max(5, 0.8 * len(found)) and (np.all(steps > 0) or np.all(steps < 0))
    return found if ordered else None


def loading_curves(analysis: Analysis, view: View, positions: np.ndarray) -> Figure:
    shown, on_axis = range(min(analysis.kept, 6)), ~np.isnan(positions)
    loadings = analysis.loading_matrix(shown)[on_axis].astype("f")
    traces = [
        line(
            positions[on_axis],
            loadings[:, at] * view.sign(at),
            axis_title(analysis, at),
            theme.PALETTE[at],
        )
        for at in shown
    ]
    return figure(traces, xaxis=axis(_("Variable")), yaxis=axis(_("Loading")))


def gap_pattern(gaps: np.ndarray, names: Sequence[str]) -> Figure:
    """Rows in up to 200 bands; the columns that have the most gaps."""
    counts = gaps.sum(axis=0)
    chosen = np.sort(
        np.argsort(-counts, kind="stable")[: min(MOST_VARIABLES, np.count_nonzero(counts))]
    )
    starts = np.unique(np.linspace(0, len(gaps), 200, endpoint=False).astype(int))
    shares = np.add.reduceat(gaps[:, chosen], starts, dtype=np.int32).T / np.diff(
        np.r_[starts, len(gaps)]
    )
    trace = {
        "type": "heatmap",
        "x": starts + 1,
        "z": shares,
        "zmin": 0,
        "zmax": 1,
        "ygap": 2,
        "colorscale": [[0, "#E9ECEF"], [1, theme.RED]],
        "colorbar": {
            "title": {"text": _("Gaps"), "side": "right"},
            "thickness": 14,
            "tickformat": ".0%",
        },
        "hovertemplate": "%{x}: %{z:.0%}<extra></extra>",
    }
    rows = named_axis([names[at] for at in chosen], autorange="reversed")
    return figure([trace], 160 + 20 * len(chosen), xaxis=axis(_("Row")), yaxis=rows)
