"""Arrows, and labels placed so that they don't collide."""

from collections.abc import Iterable, Sequence

import numpy as np

from pca_engine.figures.theme import GREY, Spec, literal

_LONGEST = 24
_TURNS = (0, 0.6, -0.6, 1.2, -1.2, 1.9, -1.9, np.pi)


def _half_box(text: str, size: int) -> np.ndarray:
    return np.array([0.29 * size * min(len(text), _LONGEST) + 2, 0.62 * size])


class Placer:
    """Works in pixels, for a plot of about the given size; a larger plot only adds room."""

    def __init__(
        self, span: Iterable[float], size: tuple[int, int] = (640, 400), reach: float = np.inf
    ) -> None:
        self.scale = min(pixels / (extent or 1) for pixels, extent in zip(size, span, strict=True))
        self.boxes = np.empty((0, 4))
        self.reach = reach  # how far to either side of the origin a label may end

    def _take(self, centres: np.ndarray, half: np.ndarray) -> int | None:
        """Occupies the first of these places that is free."""
        apart = np.abs(centres[:, None] - self.boxes[:, :2]) >= half + self.boxes[:, 2:]
        within = np.abs(centres[:, 0]) + half[0] <= self.reach
        if not len(free := np.flatnonzero(apart.any(axis=2).all(axis=1) & within)):
            return None
        self.boxes = np.vstack([self.boxes, np.r_[centres[free[0]], half]])
        return int(free[0])

    def claim(self, point: np.ndarray, text: str, size: int) -> bool:
        """For a label that can't be moved: whether its place was still free."""
        return self._take(point[None] * self.scale, _half_box(text, size)) is not None

    def label(self, point: np.ndarray, text: str, size: int, insist: bool) -> list[Spec]:
        """Beside the point and away from the origin if there is room; `insist` looks farther."""
        half = _half_box(text, size)
        turns = np.arctan2(point[1], point[0]) + np.array(_TURNS)
        ways = np.c_[np.cos(turns), np.sin(turns)]
        for gap in (4, 16, 30, 46, 64, 84) if insist else (5,):
            shifts = ways * gap + half * np.clip(1.6 * ways, -1, 1)
            if (free := self._take(point * self.scale + shifts, half)) is not None:
                dx, dy = shifts[free].tolist()
                place = {"xshift": dx, "yshift": dy, "showarrow": False}
                if gap > 16:
                    place = {
                        "ax": dx,
                        "ay": -dy,
                        "arrowwidth": 0.6,
                        "arrowcolor": GREY,
                        "arrowhead": 0,
                    }
                where = {"x": float(point[0]), "y": float(point[1])}
                return [
                    {
                        **where,
                        **place,
                        "text": literal(text, _LONGEST),
                        "font": {"size": size},
                        "borderpad": 0,
                    }
                ]
        return []


def arrows(
    tips: np.ndarray, names: Sequence[str], placer: Placer, colour: str = GREY
) -> list[Spec]:
    """As annotations, which alone stay on top of WebGL points."""
    from_origin = {"ax": 0, "ay": 0, "axref": "x", "ayref": "y", "text": ""}
    style = {"arrowhead": 2, "arrowwidth": 1.8, "arrowcolor": colour}
    drawn = [{"x": x, "y": y, **from_origin, **style} for x, y in tips.tolist()]
    for tip, name in zip(tips, names, strict=True):
        for label in placer.label(tip, name, 14, insist=True):
            drawn.append(label | {"font": {"size": 14, "weight": 600, "shadow": "auto"}})
    return drawn


def round_factor(limit: float) -> float:
    """The largest of 1, 1.5, 2, 3, 4, 5, 6, 8 times a power of ten that is within the limit."""
    power = 10.0 ** np.floor(np.log10(limit))
    return float(
        power * max(step for step in (1, 1.5, 2, 3, 4, 5, 6, 8) if step * power <= limit * 1.001)
    )
