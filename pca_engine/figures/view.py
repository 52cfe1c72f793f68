"""Choices that change a picture but no number."""

from dataclasses import dataclass
from typing import Literal

from pca_engine.diagnostics.groups import Clustering, Outline
from pca_engine.records import Record, option


@dataclass(frozen=True)
class View(Record):
    x: int = option(1, "component on the horizontal axis", low=1)
    y: int = option(2, "component on the vertical axis", low=1)
    z: int = option(3, "component on the third axis", low=1)
    flipped: tuple[int, ...] = option((), "components drawn the other way round")
    colour: str | None = option(None, "column to colour by; empty for none, unset for a guess")
    shape: str = option("", "column that gives the points their shapes")
    biplot: Literal["distance", "correlation"] = option("distance", "what the biplot keeps true")
    arrows: int = option(10, "how many of the strongest variables get an arrow", low=0, high=200)
    row_labels: bool = option(False, "write the rows' labels on the plot")
    outline: Outline = option("none", "what is drawn around each group")
    clusters: int = option(0, "colour by this many clusters; 0 for none", low=0, high=20)
    clustering: Clustering = option("kmeans", "how clusters are found")
    title: str = option("", "title of an exported figure")
    width: int = option(900, "of an exported figure, in pixels", low=200, high=4_000)
    height: int = option(600, "of an exported figure, in pixels", low=200, high=4_000)

    def axes(self, available: int, count: int = 2) -> list[int]:
        """Distinct 0-based components, as far as that many exist."""
        wanted = [axis - 1 for axis in (self.x, self.y, self.z)[:count] if axis <= available]
        return list(dict.fromkeys([*wanted, *range(min(available, count))]))[:count]

    def sign(self, component: int) -> int:
        return -1 if component + 1 in self.flipped else 1
