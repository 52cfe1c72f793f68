"""The figures of a project that can be handed over, by file name."""

from collections.abc import Callable
from functools import partial

from plotly.graph_objects import Figure

from pca_engine.embeddings.request import Request
from pca_engine.export.project import Project
from pca_engine.figures import outliers, panels, space, variables, variance
from pca_engine.figures.biplot import biplot
from pca_engine.language import _

MOST_POINTS = 4_000  # drawn as vectors, so that they print and scale


def gallery(project: Project) -> dict[str, tuple[str, Callable[[], Figure]]]:
    """File name → a title, and what draws the figure."""
    analysis, view = project.analysis, project.view
    figures: dict[str, tuple[str, Callable[[], Figure]]] = {
        "biplot": (
            _("Biplot"),
            partial(biplot, analysis, view, new=project.new, most=MOST_POINTS, vector=True),
        ),
        "scree": (_("Scree plot"), partial(variance.scree, analysis)),
        "cumulative": (_("Cumulative variance"), partial(variance.cumulative, analysis)),
        "correlation_circle": (
            _("Correlation circle"),
            partial(variables.correlation_circle, analysis, view),
        ),
        "loadings": (_("Loadings"), partial(variables.loadings_heatmap, analysis, view)),
        "correlations": (_("Correlations"), partial(variables.correlation_heatmap, analysis)),
    }
    if analysis.available >= 3:
        figures["3d"] = _("3D"), partial(space.space_plot, analysis, view)
    if analysis.orthogonal:
        figures["outliers"] = (
            _("Outliers"),
            partial(outliers.distance_plot, analysis, view, MOST_POINTS, True),
        )
    for found in project.embeddings:
        draw = partial(
            panels.panel, Request(analysis), found, view, most=MOST_POINTS, vector=True, height=500
        )
        figures[found.method] = _(panels.METHOD_NAMES[found.method]), draw
    return figures
