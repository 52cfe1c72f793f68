"""Reading a biplot."""

import numpy as np
import pandas as pd
from plotly.graph_objects import Figure

from pca_engine import examples
from pca_engine.analysis import Analysis
from pca_engine.figures import theme
from pca_engine.figures.biplot import biplot
from pca_engine.figures.view import View
from pca_engine.language import _
from pca_engine.lessons.parts import Parts, Sheet, dots, example, slider, square


def _angles() -> Figure:
    stops, tip = [], {"symbol": "arrow", "angleref": "previous", "size": [0, 16]}
    base = examples.white(120, 2, 1)

    def arrow(way: np.ndarray, colour: str) -> theme.Spec:
        return theme.line(
            [0, 3 * way[0]],
            [0, 3 * way[1]],
            colour=colour,
            mode="lines+markers",
            marker=tip | {"color": colour},
        )

    for degrees in range(0, 181, 15):
        way = np.array([np.cos(np.radians(degrees)), np.sin(np.radians(degrees))])
        pair = np.c_[base[:, 0], base @ way]
        sentence = _("Correlation {r:z.2f}", r=np.corrcoef(pair.T)[0, 1])
        stops.append(
            (
                f"{degrees}°",
                [arrow(way, theme.ORANGE), dots(pair, theme.GREY, xaxis="x2", yaxis="y2")],
                sentence,
            )
        )
    scatter = {
        "xaxis2": theme.axis(
            _("blue variable"), domain=[0.54, 1], anchor="y2", range=[-3.5, 3.5], constrain="domain"
        ),
        "yaxis2": theme.axis(
            _("orange variable"),
            anchor="x2",
            range=[-3.5, 3.5],
            scaleanchor="x2",
            constrain="domain",
        ),
    }
    still = [arrow(np.array([1, 0]), theme.BLUE)]
    return slider(_("Angle"), stops, 2, still, 460, **square(3.5, domain=[0, 0.46]), **scatter)


def build(analysis: Analysis, _entered: str) -> Parts:
    marks, look = example("exam_marks"), View(biplot="correlation")
    shown = range(min(analysis.available, 2))
    cos2 = np.sum(analysis.correlation_matrix(shown) ** 2, axis=1)
    values = np.zeros(len(marks.variables))
    values[: len(marks.fit.eigenvalues)] = marks.fit.eigenvalues
    names = [f"PC{at + 1}" for at in range(len(values))]
    return {
        "angles": _angles(),
        "biplot": biplot(analysis, look, most=1_500),
        "readings": [analysis.reading(at) for at in shown],
        "worst": analysis.variables[int(cos2.argmin())],
        "worst_share": cos2.min(),
        "marks": biplot(marks, look),
        "marks_readings": [marks.reading(at) for at in range(2)],
        "marks_values": Sheet(pd.DataFrame([values], ["λ"], names), _("Eigenvalues"), ".3f"),
        "zeros": int(np.sum(values == 0)),
    }
