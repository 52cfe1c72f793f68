"""Upload a table or pick a sample, and see how it was read."""

from dataclasses import replace

import pandas as pd
import streamlit as st

from pca_engine import samples
from pca_engine.analysis.account import account
from pca_engine.diagnostics.checks import looks_transposed
from pca_engine.figures.variance import scree
from pca_engine.language import _
from pca_engine.limits import limit
from pca_engine.problems import Message, UserError
from pca_engine.tables.source import Source
from pca_workbench import controls, display, reopening, uploads
from pca_workbench.charts import chart
from pca_workbench.reading_controls import ambiguous_columns, reading_controls, reread
from pca_workbench.shell import page_file
from pca_workbench.workspace import State, workspace

space = workspace()


def sample_buttons(name: str, label: str, names: list[str]) -> None:
    controls.bound(
        st.pills,
        name,
        label,
        names,
        value=space.state.sample if space.state.sample in names else None,
        store=lambda chosen: space.open(space.fresh(State.of_sample(chosen))) if chosen else None,
        format_func={name: _(samples.TITLES[name]) for name in names}.get,
    )


def paste() -> None:
    if text := st.session_state.pasted:
        uploads.offer(uploads.as_source(text.encode()), "pasted.tsv")


def annotate(source: Source | None, _name: str = "") -> None:
    state = replace(space.state, annotations=source)
    state.read()
    space.move_to(state)


def other_ways() -> None:
    pasted, annotations, saved = st.columns(3, gap="medium")
    with pasted, st.form("paste", clear_on_submit=True, border=False):
        st.text_area(_("Cells copied from a spreadsheet"), key="pasted", height=100)
        st.form_submit_button(_("Use these cells"), on_click=paste)
    with annotations:
        uploads.uploader(
            "annotations", _("Annotations: a second table, joined by identifier"), annotate
        )
        if space.state.annotations:
            st.button(_("Remove the annotations"), on_click=annotate, args=(None,))
    with saved:
        uploads.uploader("saved", _("A saved analysis (analysis.json)"), reopening.receive)
    sample_buttons("generated", _("Generated examples"), list(samples.GENERATED))


def statistics() -> None:
    table = space.table
    frame = pd.DataFrame(table.statistics(), pd.Index(table.numeric, name="variable"))
    display.table(frame, _("Numeric columns, as read"), rows=300, spec=".6g")


def whole_account() -> None:
    display.table(account(space.analysis, 100), _("Every column, and every row left out"), rows=500)


def remedies() -> None:
    analysis = space.analysis
    display.bullets(analysis.checks, st.warning)
    with st.container(horizontal=True):
        if looks_transposed(space.table):
            st.button(_("Transpose"), "transpose-now", on_click=reread, kwargs={"transpose": True})
        for code in analysis.gap_code_suspects:
            codes = {"gap_codes": (*space.get("gap_codes"), str(code))}
            st.button(_("Treat {code:d} as a gap", code=code), on_click=reread, kwargs=codes)


upload, ready = st.columns(2, gap="large")
with upload:
    label = _(
        "Your table: CSV, TSV, Excel, ODS or Parquet, up to {size} MB",
        size=limit("PCA_MAX_FILE_MB"),
    )
    uploads.uploader("upload", label, uploads.offer)
with ready:
    sample_buttons("sample", _("Or a sample"), list(samples.PUBLIC))
    if space.state.sample:
        display.note(samples.credit(space.state.sample))
    else:
        st.caption(
            _(
                "Your file stays in this server's memory only. A refresh of the browser loses it, "
                "so save the analysis first."
            )
        )

with st.container():
    if space.saved:
        with st.container(border=True):
            reopening.decide(space.saved)
    if space.candidate:
        with st.container(border=True):
            display.say(
                Message(
                    "Change how {name} is read, or keep the table that was loaded before.",
                    name=space.candidate.name,
                )
            )
            reading_controls()
            st.button(
                _("Keep the earlier table"), on_click=setattr, args=(space, "candidate", None)
            )

try:
    table = space.table
    preview, picture = st.columns([3, 2], gap="large")
    with preview:
        display.lead(
            Message(
                "{name}: {rows} rows and {columns} columns",
                name=space.state.name,
                rows=table.rows,
                columns=len(table.names),
            )
        )
        display.table(table.frame(slice(8), table.names[:20]).rename_axis("row"), data=True)
    analysis = space.analysis
    with picture:
        display.lead(analysis.headline)
        if st.button(
            _("Show the biplot"), "show-biplot", type="primary", icon=":material/arrow_forward:"
        ):
            st.switch_page(page_file("biplot"))
        chart(scree(analysis, 240, limits=False), "scree")
    with st.container():
        display.bullets(analysis.notices[:20], st.info)
        ambiguous_columns()
        remedies()
except UserError as error:
    st.error(display.markdown(error.message))
    display.undo_button("undo-data")

if not space.candidate:
    display.fold(_("How the file was read"), reading_controls)
display.fold(_("Paste cells, add annotations, open a saved analysis, more examples"), other_ways)
display.fold(_("Summary statistics and gaps"), statistics)
display.fold(_("What happened to each column and row"), whole_account)
