"""What each component means, and how far to trust it."""

import numpy as np
import pandas as pd
import streamlit as st

from pca_engine.figures import variables
from pca_engine.language import _
from pca_engine.problems import Message
from pca_workbench import controls, display, looks
from pca_workbench.charts import chart
from pca_workbench.workspace import workspace

space = workspace()
analysis, view = space.analysis, space.view
MOST_READINGS, MOST_ROWS = 8, 100
SMALL_CORRELATION = 0.3
signs = np.array([view.sign(at) for at in range(analysis.kept)])


def sorted_loadings() -> None:
    rotations = {"none": _("None"), "varimax": "Varimax", "promax": "Promax"}
    controls.segments("rotation", _("Rotation"), rotations)
    with display.explained():
        rotated = analysis.rotated
        frame = analysis.rotated_loadings if rotated else analysis.loadings * signs
        order = variables.strongest(frame.to_numpy(), MOST_ROWS)
        small = SMALL_CORRELATION * np.sqrt(analysis.z.variances.mean())
        frame = frame.iloc[:, :12]
        if analysis.orthogonal:
            frame = frame.join(analysis.communalities)
        display.table(frame.iloc[order], _("Loadings, the largest first"), dim_below=small)
        display.bullets(analysis.rotated_readings[:MOST_READINGS])
        if rotated and space.get("rotation") == "promax":
            names = list(analysis.rotated_loadings.columns)
            display.table(
                pd.DataFrame(rotated.correlations, names, names),
                _("Correlations between the rotated components"),
            )


def largest(frame: pd.DataFrame) -> pd.DataFrame:
    return frame.iloc[np.argsort(-frame.to_numpy()[:, :2].sum(axis=1), kind="stable")[:MOST_ROWS]]


def quality() -> None:
    st.caption(
        _(
            "cos² says how well a component shows a variable or a row; a contribution, how much "
            "of the component that one makes. The largest on the first two components come first."
        )
    )
    of_rows = controls.segments("quality_of", _("Of"), {False: _("Variables"), True: _("Rows")})
    left, right = st.columns(2, gap="large")
    with left, display.explained():
        display.table(largest(analysis.row_cos2 if of_rows else analysis.variable_cos2), "cos²")
    with right:
        shares = analysis.row_contributions if of_rows else analysis.variable_contributions
        display.table(largest(shares), _("Contributions (%)"))


def annotations() -> None:
    eta, numbers = analysis.eta_squared, analysis.supplementary_correlations
    if eta.empty and numbers.empty:
        st.markdown(
            _(
                "There is no grouping or supplementary variable. Mark some on the Variables page, "
                "or join a file of annotations."
            )
        )
    if not eta.empty:
        row, at = np.unravel_index(eta.to_numpy().argmax(), eta.shape)
        display.say(
            Message(
                "{name} explains {share:.0%} of {component:plain}.",
                name=eta.index[row],
                share=eta.iat[row, at],
                component=eta.columns[at],
            )
        )
        left, right = st.columns(2, gap="large")
        with left:
            display.table(
                eta,
                _("η²: the share of each component's variance that lies between groups"),
                dim_below=0.1,
            )
        with right:
            display.table(
                analysis.category_v_tests * signs,
                _("v-tests: beyond ±2, a group's mean differs from the overall mean"),
                dim_below=2,
            )
    if not numbers.empty:
        display.table(
            numbers * signs,
            _("Correlations of the supplementary variables"),
            dim_below=SMALL_CORRELATION,
        )


def stability() -> None:
    bounds = analysis.intervals.loadings
    left, right = st.columns([2, 3], gap="large")
    with left:
        display.table(analysis.eigenvalue_intervals, _("95% bootstrap intervals"))
    with right:
        at = controls.one_of(
            "interval_of", _("Component"), dict(enumerate(analysis.names[: bounds.shape[2]]))
        )
        values, ends = (
            analysis.loading_matrix([at])[:, 0] * signs[at],
            np.sort(bounds[:, :, at] * signs[at], axis=0),
        )
        chart(variables.bars(values, analysis.variables, _("Loading"), ends), "loading_intervals")


picture, side = st.columns(2, gap="large")
with picture:
    if (positions := variables.axis_positions(analysis)) is not None:
        chart(variables.loading_curves(analysis, view, positions), "loading_curves")
    chart(variables.correlation_circle(analysis, view), "correlation_circle")
    st.caption(
        _(
            "Each arrow gives a variable's correlations with the two components. The nearer it "
            "reaches to the circle, the better this map shows it."
        )
    )
    looks.axes(2)
with side:
    display.lead(analysis.headline)
    display.bullets(
        analysis.reading(at, signs[at] < 0) for at in range(min(analysis.kept, MOST_READINGS))
    )
    display.bullets(analysis.close_components[:3], st.warning)
    sorted_loadings()

display.fold(_("Which annotation explains which component"), annotations)
display.fold(_("cos² and contributions"), quality)
display.fold(_("Stability: bootstrap intervals"), stability)
