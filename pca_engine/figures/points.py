"""Rows as points: which are drawn, their colours and shapes, and what a hover says."""

from dataclasses import dataclass
from typing import Any

import numpy as np

from pca_engine.analysis import Analysis
from pca_engine.figures.theme import BLUE, GREY, PALETTE, Spec, literal
from pca_engine.figures.view import View
from pca_engine.language import _
from pca_engine.problems import Message
from pca_engine.tables.table import Categories

MOST_POINTS = 10_000
MOST_SVG_POINTS = 2_000
SYMBOLS = (
    "circle",
    "square",
    "diamond",
    "cross",
    "x",
    "circle-open",
    "square-open",
    "diamond-open",
)
_KEPT_OF_A_GROUP = 30


@dataclass(frozen=True)
class Colouring:
    """Groups or numbers, with one entry for each fitted row."""

    title: str
    groups: Categories | None = None
    numbers: np.ndarray | None = None
    slots: np.ndarray | None = None  # each level's place in the palette; -1 for grey

    def colour_of(self, code: int) -> str:
        assert self.slots is not None
        return PALETTE[self.slots[code]] if code >= 0 and self.slots[code] >= 0 else GREY


def colour_column(analysis: Analysis, view: View) -> str:
    if view.colour == "" or view.colour in analysis.roles:
        return view.colour or ""
    usable = analysis.usable_groupings
    few = (name for name in usable if len(analysis.table.categories(name).levels) <= len(PALETTE))
    return next(few, "")


def colouring(analysis: Analysis, view: View) -> Colouring | None:
    if view.clusters > 1:
        found = analysis.clusters(view.clusters, view.clustering)
        return Colouring(_("Cluster"), found, slots=_slots(found, len(PALETTE)))
    if not (name := colour_column(analysis, view)):
        return None
    table = analysis.table
    if name in table.position and (
        analysis.roles[name] != "grouping" or len(table.categories(name).levels) > len(PALETTE)
    ):
        return Colouring(name, numbers=table.column(name)[analysis.rows])
    return _by_groups(analysis, name, len(PALETTE))


def _by_groups(analysis: Analysis, name: str, most: int) -> Colouring:
    """Places come from the whole table, so that a filter never changes a group's colour."""
    return Colouring(
        name, analysis.grouping(name), slots=_slots(analysis.table.categories(name), most)
    )


def _slots(groups: Categories, most: int) -> np.ndarray:
    if len(groups.levels) <= most:
        return np.arange(len(groups.levels))
    sizes = np.bincount(groups.codes + 1, minlength=len(groups.levels) + 1)[1:]
    slots = np.full(len(sizes), -1)
    slots[np.argsort(-sizes, kind="stable")[:most]] = np.arange(most)
    return slots


def drawn(
    coordinates: list[np.ndarray], colours: Colouring | None, most: int, among: Any = slice(None)
) -> np.ndarray:
    """A seeded sample that keeps extremes and small groups, in an order that hides no group."""
    count, random = len(coordinates[0]), np.random.default_rng(0)
    if count <= most:
        return random.permutation(count)
    sample = random.choice(count, most, replace=False)
    reach = sum(((c - c[sample].mean()) / (c[sample].std() or 1)) ** 2 for c in coordinates)
    kept = [np.argpartition(reach, -most // 50)[-most // 50 :]]
    if colours and colours.groups and len(colours.groups.levels) <= most // 100:
        codes = colours.groups.codes[among] + 1
        sizes = np.bincount(codes)
        for code in np.flatnonzero((sizes > 0) & (sizes * most < _KEPT_OF_A_GROUP * count)):
            kept.append(random.permutation(np.flatnonzero(codes == code))[:_KEPT_OF_A_GROUP])
    wanted = np.unique(np.concatenate(kept))
    return random.permutation(np.r_[wanted, sample[~np.isin(sample, wanted)]][:most])


def sample_note(count: int, most: int) -> list[Message]:
    note = Message(
        "{most} of {count} rows are drawn: a seeded sample that keeps small groups and extreme "
        "points. Every number uses all rows.",
        most=most,
        count=count,
    )
    return [note] if count > most else []


def point_traces(
    analysis: Analysis,
    at: np.ndarray,
    coordinates: list[np.ndarray],
    colours: Colouring | None,
    *,
    shape: str = "",
    selected: np.ndarray | None = None,
    vector: bool = False,
    legend: bool = True,
) -> list[Spec]:
    """One trace holds every point, so no group covers another; empty traces make the legend.

    `at` gives the points' positions among the fitted rows; `selected` holds rows of the table.
    """
    rows, solid = analysis.rows[at], len(coordinates) == 3
    kind = (
        "scatter3d" if solid else "scatter" if vector or len(at) <= MOST_SVG_POINTS else "scattergl"
    )
    size = 9 if len(at) <= 400 else 6 if len(at) <= MOST_SVG_POINTS else 4
    marker: Spec = {
        "size": size * 0.42 + 0.5 if solid else size,
        "color": BLUE,
        "opacity": 0.8,
        "line": {"width": 0},
    }
    text = [literal(label) for label in analysis.labels(rows)]
    entries: list[tuple[str, str, str]] = []
    if colours and colours.groups and colours.slots is not None:
        codes = colours.groups.codes[at]
        stops = [GREY, *PALETTE]
        marker |= {
            "color": (np.r_[colours.slots, -1][codes] + 1).astype(np.uint8),
            "cmin": 0,
            "cmax": len(PALETTE),
        }
        marker["colorscale"] = [[step / len(PALETTE), stop] for step, stop in enumerate(stops)]
        text = [f"{a} · {literal(b)}" for a, b in zip(text, colours.groups.texts(at), strict=True)]
        entries += [
            (name, colours.colour_of(code), "circle") for code, name in _legend(colours, codes)
        ]
    elif colours and colours.numbers is not None:
        bar = {"title": {"text": literal(colours.title, 30), "side": "right"}, "thickness": 14}
        marker |= {
            "color": colours.numbers[at].astype("f"),
            "colorscale": "Viridis",
            "colorbar": bar,
            "showscale": legend,
        }
    if shape in analysis.roles:
        shapes = _by_groups(analysis, shape, len(SYMBOLS) - 1)
        assert shapes.groups and shapes.slots is not None
        slots = np.r_[shapes.slots, -1]
        marker["symbol"] = [SYMBOLS[slot] for slot in slots[shapes.groups.codes[at]].tolist()]
        text = [f"{a} · {literal(b)}" for a, b in zip(text, shapes.groups.texts(at), strict=True)]
        entries += [
            (name, GREY, SYMBOLS[slots[code]])
            for code, name in _legend(shapes, shapes.groups.codes[at])
        ]
    if selected is not None and len(selected) and not solid:
        marker["opacity"] = np.where(np.isin(rows, selected), 1, 0.12).astype("f")
    axes = "xyz"[: len(coordinates)]
    value = "<br>%{marker.color:.4g}" if colours and colours.numbers is not None else ""
    place = "; ".join(f"%{{{name}:.3g}}" for name in axes)
    points = {
        "type": kind,
        "mode": "markers",
        **{name: values.astype("f") for name, values in zip(axes, coordinates, strict=True)},
        "marker": marker,
        "text": text,
        "customdata": rows.tolist(),
        "hovertemplate": f"%{{text}}{value}<br>({place})<extra></extra>",
        "showlegend": False,
    }
    keys = [
        {
            "type": "scatter3d" if solid else "scatter",
            "mode": "markers",
            **{name: [None] for name in axes},
            "name": name,
            "showlegend": True,
            "marker": {"color": colour, "symbol": symbol, "size": 11},
        }
        for name, colour, symbol in (entries if legend else [])
    ]
    return [points, *keys]


def _legend(colours: Colouring, codes: np.ndarray) -> list[tuple[int, str]]:
    assert colours.groups and colours.slots is not None
    present = np.unique(codes)
    named = [int(code) for code in present if code >= 0 and colours.slots[code] >= 0]
    entries = [(code, literal(colours.groups.levels[code], 30)) for code in named]
    if len(named) < len(present):
        entries.append((-1, _("blank") if (colours.slots >= 0).all() else _("others")))
    return entries


def key_layout(colours: Colouring | None) -> Spec:
    title = literal(colours.title, 30) + " " if colours and colours.groups else ""
    return {"title": {"text": title}, "itemclick": False, "itemdoubleclick": False}


def inside(points: np.ndarray, polygon: np.ndarray) -> np.ndarray:
    """Flags the points within a lasso, by the even-odd rule."""
    near = np.flatnonzero(
        np.all((points >= polygon.min(axis=0)) & (points <= polygon.max(axis=0)), axis=1)
    )
    (x, y), odd = points[near].T, np.zeros(len(near), bool)
    for (x0, y0), (x1, y1) in zip(polygon, np.roll(polygon, 1, axis=0), strict=True):
        if y0 != y1:
            odd ^= ((y0 > y) != (y1 > y)) & (x < x0 + (y - y0) * (x1 - x0) / (y1 - y0))
    flags = np.zeros(len(points), bool)
    flags[near[odd]] = True
    return flags
