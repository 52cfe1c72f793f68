"""What enters the fit, and how it is prepared."""

import pandas as pd
import streamlit as st

from pca_engine.analysis.advice import gaps_before_cleaning, scaling_advice
from pca_engine.embeddings.request import LAYOUTS
from pca_engine.export.prose import CONVENTION_NAMES, MISSING_NAMES, SCALE_NAMES, TRANSFORM_NAMES
from pca_engine.figures import variables
from pca_engine.figures.panels import METHOD_NAMES
from pca_engine.language import _
from pca_engine.problems import Message, UserError
from pca_workbench import controls, display
from pca_workbench.charts import chart
from pca_workbench.controls import translated
from pca_workbench.method_controls import method_options
from pca_workbench.role_controls import choose_variables, other_roles
from pca_workbench.row_controls import row_controls
from pca_workbench.workspace import workspace

space = workspace()
analysis = space.analysis


def both_scalings() -> None:
    for place, scale in zip(st.columns(2, gap="large"), ("standard", "center"), strict=True):
        with place:
            other = analysis.changed(scale=scale, method="classical")
            st.markdown(f"**{_(SCALE_NAMES[scale]).capitalize()}**")
            display.say(
                Message("PC1 holds {share:.1%} of the variance.", share=other.shares[0]),
                other.reading(0),
            )
            shares = other.variable_contributions["PC1"].to_numpy()
            chart(
                variables.bars(shares, other.variables, _("Contribution to PC1 (%)")),
                f"pc1_{scale}",
            )


def gaps() -> None:
    flags, names, costs = gaps_before_cleaning(analysis)
    left, right = st.columns(2, gap="large")
    with left:
        way = controls.one_of("missing", _("What to do with gaps"), translated(MISSING_NAMES))
        if way in ("auto", "iterative"):
            controls.bound(
                st.number_input,
                "impute_components",
                _("Rank of the imputation model"),
                1,
                placeholder=_("automatic"),
            )
        st.caption(
            _(
                "Automatic: columns more than half empty are left out; then incomplete rows are "
                "dropped if they are at most 5%, and filled iteratively if they are more. Filling "
                "with the mean weakens correlations."
            )
        )
    with right:
        lost = {
            _("Rows lost"): [cost.rows.sum() for cost in costs.values()],
            _("Columns lost"): [cost.columns.sum() for cost in costs.values()],
            _("Cells filled"): [cost.cells for cost in costs.values()],
        }
        display.table(
            pd.DataFrame(lost, [_(MISSING_NAMES[way]) for way in costs]), _("What each way costs")
        )
    if flags.any():
        chart(variables.gap_pattern(flags, names), "gaps")
    else:
        st.markdown(_("The chosen variables have no gaps."))


def transforms() -> None:
    first, second, third = st.columns(3)
    with first:
        transform = controls.one_of("transform", _("Transform"), translated(TRANSFORM_NAMES))
    with second:
        if transform == "log":
            controls.bound(st.number_input, "log_offset", _("Log offset"), step=1.0, format="%g")
        elif transform.startswith("derivative"):
            controls.bound(st.number_input, "window", _("Window"), 3, step=2)
    with third:
        controls.bound(
            st.number_input,
            "top_variables",
            _("Keep only the N most variable"),
            2,
            placeholder=_("All"),
        )


def method() -> None:
    left, right = st.columns(2)
    with left:
        linear = {name: _(title) for name, title in METHOD_NAMES.items() if name not in LAYOUTS}
        chosen = controls.one_of("method", _("Method for every page"), linear)
    with right:
        method_options([chosen])


picture, side = st.columns([3, 2], gap="large")
with side:
    choose_variables()
    controls.one_of("scale", _("Scaling"), translated(SCALE_NAMES))
    controls.one_of("convention", _("Match my software"), translated(CONVENTION_NAMES))
with picture:
    try:
        heatmap = variables.correlation_heatmap(analysis)
        display.lead(variables.closest_pair(analysis))
        chart(heatmap, "correlations")
        if len(analysis.variables) > variables.MOST_VARIABLES:
            display.note(
                Message(
                    "Shown: the {count} variables that the kept components hold best.",
                    count=variables.MOST_VARIABLES,
                )
            )
        with side:
            display.say(scaling_advice(analysis))
    except UserError as error:
        st.error(display.markdown(error.message))
        display.undo_button("undo-variables")

display.fold(_("Labels, groupings, weights and supplementary variables"), other_roles)
display.fold(_("Standardised and centred, side by side"), both_scalings)
display.fold(_("Gaps"), gaps)
display.fold(_("Transforms and the most variable columns"), transforms)
display.fold(_("Filter rows"), row_controls)
display.fold(_("Robust PCA and other methods"), method)
