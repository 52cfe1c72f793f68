"""The settings of each method."""

from collections.abc import Collection

import streamlit as st

from pca_engine.language import _
from pca_workbench import controls
from pca_workbench.workspace import workspace


def method_options(methods: Collection[str]) -> None:
    space = workspace()
    if "sparse" in methods:
        controls.bound(st.slider, "sparsity", _("Sparsity"), 0.0, 0.95, step=0.05)
    if "lda" in methods:
        groupings, store = (
            space.analysis.with_role("grouping"),
            lambda name: space.change(classes=name or None),
        )
        controls.column(
            "classes",
            _("Groups for LDA"),
            groupings,
            space.get("classes"),
            store,
            _("the first grouping"),
        )


def layout_options() -> None:
    first, second, third = st.columns(3)
    metrics = {
        "euclidean": _("Euclidean"),
        "cosine": _("Cosine"),
        "correlation": _("Correlation"),
        "manhattan": _("Manhattan"),
    }
    with first:
        controls.bound(
            st.number_input,
            "perplexity",
            _("Perplexity (t-SNE)"),
            1.0,
            500.0,
            step=5.0,
            format="%g",
        )
        controls.one_of("metric", _("Distance"), metrics)
    with second:
        controls.bound(st.number_input, "neighbours", _("Neighbours (UMAP)"), 2, 500, step=5)
        controls.bound(st.number_input, "seed", _("Seed"), 0, 2**31 - 1)
    with third:
        controls.bound(
            st.number_input, "min_distance", _("Minimum distance (UMAP)"), 0.0, 1.0, step=0.05
        )
        controls.segments("dimensions", _("Dimensions"), {2: "2D", 3: "3D"})
