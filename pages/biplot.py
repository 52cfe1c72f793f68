"""Rows and variables on one map."""

import numpy as np
import streamlit as st

from pca_engine.figures import variables
from pca_engine.figures.biplot import Plane, biplot, biplot_notes
from pca_engine.language import _
from pca_engine.problems import Message
from pca_workbench import controls, display, looks
from pca_workbench.charts import chart
from pca_workbench.selecting import selectable, selection_panel
from pca_workbench.workspace import workspace

space = workspace()
analysis, view = space.analysis, space.view
plane = Plane(analysis, view)


def more_options() -> None:
    looks.shape()
    looks.flips()
    looks.arrows()
    kinds = {
        "distance": _("Distances between rows"),
        "correlation": _("Correlations between variables"),
    }
    controls.one_of("biplot", _("What the biplot keeps true"), kinds)
    controls.bound(st.toggle, "row_labels", _("Label the rows"))


def clusters() -> None:
    controls.one_of(
        "clusters",
        _("Number of clusters"),
        {0: f"({_('none')})"} | {n: str(n) for n in range(2, 13)},
    )
    controls.segments("clustering", _("Method"), {"kmeans": _("k-means"), "ward": "Ward"})


def loadings() -> None:
    heatmap, *sides = st.columns(3, gap="medium")
    with heatmap:
        chart(variables.loadings_heatmap(analysis, view), "loadings")
    for place, at in zip(sides, plane.components, strict=False):
        with place:
            values = analysis.loading_matrix([at])[:, 0] * view.sign(at)
            title = _("Loading on {name:plain}", name=analysis.name(at))
            chart(variables.bars(values, analysis.variables, title), f"loadings_{at + 1}")


picture, side = st.columns([3, 1], gap="medium")
with side:
    looks.axes(2)
    looks.colour()
    outlines = {
        "none": f"({_('none')})",
        "spread": _("Ellipse: spread of the points"),
        "mean": _("Ellipse: confidence of the mean"),
        "hull": _("Convex hull"),
    }
    controls.one_of("outline", _("Around each group"), outlines)
    st.caption(_("Drag around points to select them, or click one."))
    display.fold(_("More options"), more_options)
    display.fold(_("Clusters"), clusters)
with picture:
    share = float(analysis.shares[plane.components].sum())
    names = [analysis.name(at) for at in plane.components]
    display.lead(
        analysis.headline
        if analysis.method == "lda"
        else Message(
            "This map ({names:plain}) shows {share:.1%} of the variance.", names=names, share=share
        )
    )
    figure = biplot(analysis, view, selected=space.selected, new=space.new)
    selectable(figure, "biplot", lambda: (analysis.rows, np.column_stack(plane.scores)))
    display.note(*biplot_notes(analysis, view))
    display.bullets(analysis.reading(at, view.sign(at) < 0) for at in plane.components)

selection_panel()
display.fold(_("Loadings"), loadings)
