"""Rows and variables on the same two components."""

from dataclasses import dataclass

import numpy as np
from plotly.graph_objects import Figure

from pca_engine.analysis import Analysis
from pca_engine.analysis.projection import Projection
from pca_engine.diagnostics.groups import outline
from pca_engine.figures import labels, points
from pca_engine.figures.theme import RED, Spec, equal_axes, figure, line, literal
from pca_engine.figures.view import View
from pca_engine.language import _, number
from pca_engine.problems import Message

MOST_ROW_LABELS = 150


@dataclass(frozen=True)
class Plane:
    """Some components as the view draws them: flipped, and scaled for the kind of biplot."""

    analysis: Analysis
    view: View
    count: int = 2

    @property
    def components(self) -> list[int]:
        return self.view.axes(self.analysis.available, self.count)

    @property
    def factors(self) -> np.ndarray:
        signs = np.array([self.view.sign(at) for at in self.components])
        if self.view.biplot == "distance":
            return signs
        return signs / np.array([self.analysis.spread(at) for at in self.components])

    def padded(self, columns: list[np.ndarray]) -> list[np.ndarray]:
        return columns + [np.zeros_like(columns[0])] * (self.count - len(columns))

    @property
    def scores(self) -> list[np.ndarray]:
        pairs = zip(self.components, self.factors, strict=True)
        return self.padded([self.analysis.score(at) * factor for at, factor in pairs])

    @property
    def titles(self) -> list[str]:
        titles = [axis_title(self.analysis, at) for at in self.components]
        return titles + [""] * (self.count - len(titles))

    def arrows(self, reach: float) -> tuple[np.ndarray, list[str], float]:
        """The strongest variables' tips, their names, and the factor that stretched them."""
        tips = self.analysis.fit.vectors[:, self.components] / self.factors
        lengths = np.linalg.norm(tips, axis=1)
        strongest = np.argsort(-lengths, kind="stable")[: self.view.arrows]
        strongest = strongest[lengths[strongest] > 0]
        factor = labels.round_factor(reach / lengths.max())
        names = [self.analysis.variables[at] for at in strongest]
        return np.column_stack(self.padded(list(tips[strongest].T))) * factor, names, factor

    def place(self, new: Projection) -> list[np.ndarray]:
        scores = (new.prepared - self.analysis.fit.offset) @ self.analysis.fit.vectors[
            :, self.components
        ]
        return self.padded(list((scores * self.factors).T))


def axis_title(analysis: Analysis, component: int) -> str:
    return f"{analysis.name(component)} ({number(analysis.shares[component], '.1%')})"


def reach_of(columns: list[np.ndarray]) -> float:
    """The longest arrow goes as far as most points do, or into the room that outliers make."""
    lengths = np.linalg.norm(columns, axis=0)
    return float(max(np.quantile(lengths, 0.97), 0.65 * lengths.max())) or 1.0


def biplot(
    analysis: Analysis,
    view: View | None = None,
    *,
    selected: np.ndarray | None = None,
    new: Projection | None = None,
    most: int = points.MOST_POINTS,
    vector: bool = False,
    height: int = 520,
) -> Figure:
    view = view or View()
    plane, colours = Plane(analysis, view), points.colouring(analysis, view)
    scores = plane.scores
    at = points.drawn(scores, colours, most)
    shown = [column[at] for column in scores]
    traces = points.point_traces(
        analysis, at, shown, colours, shape=view.shape, selected=selected, vector=vector
    )
    traces += _outlines(analysis, view, scores, colours)[0]
    for extra, name, symbol in (
        (analysis.supplementary, _("supplementary rows"), "diamond-open"),
        (new, _("new rows"), "x"),
    ):
        if extra and len(extra.rows):
            traces.append(new_points(extra, plane.place(extra), name, symbol, traces[0]["type"]))
    tips, names, factor = plane.arrows(reach_of(shown))
    everything = np.vstack([np.column_stack(shown), 1.15 * tips])
    placer = labels.Placer(np.ptp(everything, axis=0), (640, height - 130))
    notes = labels.arrows(tips, names, placer)
    if view.row_labels:
        farthest = np.argsort(-np.hypot(*shown))[:MOST_ROW_LABELS]
        for index, text in zip(farthest, analysis.labels(analysis.rows[at[farthest]]), strict=True):
            notes += placer.label(everything[index], text, 12, insist=False)
    if names:
        distance = view.biplot == "distance"
        scale = (
            _("Arrows: eigenvectors × {n}", n=factor)
            if distance
            else _("Arrows: loadings × {n}", n=factor)
        )
        corner = {
            "x": 1,
            "y": 0,
            "xref": "paper",
            "yref": "paper",
            "xanchor": "right",
            "yanchor": "bottom",
        }
        notes.append(
            {**corner, "text": scale, "showarrow": False, "font": {"size": 12}, "opacity": 0.75}
        )
        # Annotations don't count towards the axes' range; these unseen points do.
        traces.append(
            line(*(1.2 * tips).T, mode="markers", marker={"opacity": 0}, hoverinfo="skip")
        )
    layout = equal_axes(*plane.titles)
    return figure(
        traces,
        height,
        annotations=notes,
        legend=points.key_layout(colours),
        dragmode="lasso",
        **layout,
    )


def new_points(
    new: Projection,
    coordinates: list[np.ndarray],
    name: str,
    symbol: str = "x",
    kind: str = "scatter",
) -> Spec:
    at = np.sort(points.drawn(coordinates, None, points.MOST_SVG_POINTS))
    return {
        "type": kind,
        "mode": "markers",
        "x": coordinates[0][at],
        "y": coordinates[1][at],
        "name": name
        if len(at) == len(new.rows)
        else _("{name:plain} ({n} drawn)", name=name, n=len(at)),
        "showlegend": True,
        "marker": {"symbol": symbol, "size": 9, "color": RED},
        "text": [literal(label) for label in new.labels(at)],
        "hovertemplate": "%{text}<extra></extra>",
    }


def _outlines(
    analysis: Analysis, view: View, scores: list[np.ndarray], colours: points.Colouring | None
) -> tuple[list[Spec], list[str]]:
    """The curves, and the groups that are too small for one."""
    if view.outline == "none" or not colours or not colours.groups or colours.slots is None:
        return [], []
    traces, small, weights = [], [], analysis.z.weights
    for code in np.flatnonzero(colours.slots >= 0).tolist():
        own = colours.groups.codes == code
        curve = outline(
            np.c_[scores[0][own], scores[1][own]],
            view.outline,
            None if weights is None else weights[own],
        )
        if curve is not None:
            traces.append(
                line(curve[:, 0], curve[:, 1], colour=colours.colour_of(code), hoverinfo="skip")
            )
        elif own.any():
            small.append(colours.groups.levels[code])
    return traces, small


def biplot_notes(analysis: Analysis, view: View, most: int = points.MOST_POINTS) -> list[Message]:
    """What a reader needs to know about this picture."""
    notes = points.sample_note(len(analysis.rows), most)
    if 0 < view.arrows < len(analysis.variables):
        notes.append(
            Message(
                "Arrows show the {n} strongest of {all} variables.",
                n=view.arrows,
                all=len(analysis.variables),
            )
        )
    colours = points.colouring(analysis, view)
    if colours and colours.slots is not None and (colours.slots < 0).any():
        notes.append(
            Message("Only the {n} largest groups have a colour.", n=int(np.sum(colours.slots >= 0)))
        )
    if view.outline != "none":
        curves, small = _outlines(analysis, view, Plane(analysis, view).scores, colours)
        meaning = {
            "spread": Message(
                "Each ellipse holds about 95% of its group's points, if they are normal."
            ),
            "mean": Message(
                "Each ellipse is a 95% confidence region for its group's mean, not its spread."
            ),
            "hull": Message("Each outline is the convex hull of its group."),
        }
        notes.append(
            meaning[view.outline]
            if curves or small
            else Message("Colour by a grouping to get outlines.")
        )
        if small:
            notes.append(Message("Too few different rows for an outline: {groups}.", groups=small))
    return notes


def flips_to_match(before: Analysis, view: View, after: Analysis) -> tuple[int, ...]:
    """The flips that keep the axes of `after` the way up that `view` showed those of `before`."""
    count = min(before.available, after.available, max(before.kept, view.x, view.y, view.z))
    _, old, new = np.intersect1d(before.variables, after.variables, return_indices=True)
    agreement = np.sum(before.fit.vectors[old, :count] * after.fit.vectors[new, :count], axis=0)
    return tuple(at + 1 for at in range(count) if agreement[at] * view.sign(at) < 0)
