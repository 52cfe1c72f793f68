"""How many components to keep."""

import streamlit as st

from pca_engine.diagnostics.retention import recommendation
from pca_engine.export.headings import rules_table
from pca_engine.export.prose import adequacy_sentence
from pca_engine.export.spreadsheets import csv_bytes
from pca_engine.figures import variance
from pca_engine.language import _
from pca_engine.problems import Message
from pca_workbench import controls, display
from pca_workbench.charts import chart
from pca_workbench.workspace import workspace

space = workspace()
analysis = space.analysis


def adequacy() -> None:
    display.say(adequacy_sentence(analysis))
    st.caption(
        _(
            "KMO above 0.6 is usually enough. A small p means that the variables are correlated "
            "at all."
        )
    )
    display.table(analysis.kmo.sort_values("kmo"), _("KMO of each variable, the weakest first"))


def reconstruction() -> None:
    left, right = st.columns(2, gap="large")
    with left:
        chart(variance.reconstruction_error(analysis), "reconstruction_error")
    with right:
        rebuilt = analysis.reconstruction(10)
        display.table(
            rebuilt.round(4), _("The first rows, rebuilt from the kept components"), data=True
        )
        name = display.file_name("reconstructed.csv")
        display.download(
            _("Download the whole table"), name, lambda: csv_bytes(analysis.reconstructed)
        )


display.lead(analysis.headline)
scree, cumulative, side = st.columns([5, 4, 3], gap="medium")
with scree:
    chart(variance.scree(analysis), "scree")
with cumulative:
    chart(variance.cumulative(analysis), "cumulative")
with side:
    display.say(recommendation(analysis.parallel))
    most = len(analysis.classical.eigenvalues)
    controls.bound(
        st.number_input, "components", _("Components kept"), 1, most, value=analysis.kept
    )
    if space.get("components"):
        st.button(
            _("Follow the recommendation"), on_click=space.change, kwargs={"components": None}
        )
    controls.bound(
        st.slider,
        "threshold",
        _("Cumulative threshold (%)"),
        1,
        100,
        value=round(100 * space.get("threshold")),
        store=lambda percent: space.change(threshold=percent / 100),
    )

left, right = st.columns([2, 3], gap="large")
with left:
    display.table(analysis.eigenvalues, _("Eigenvalues"))
with right:
    display.table(rules_table(analysis), _("What each rule suggests"))
    if analysis.method != "classical":
        display.note(Message("The rules are applied to classical PCA of the same table."))
display.fold(_("Do the variables share enough? KMO and Bartlett's test"), adequacy)
display.fold(_("Reconstruction"), reconstruction)
