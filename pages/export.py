"""The report, the tables, the figures, the scripts and the saved analysis."""

import streamlit as st

from pca_engine.export.bundle import project_files, zip_bytes
from pca_engine.export.gallery import gallery
from pca_engine.export.prose import methods_paragraph
from pca_engine.export.report import report_bytes
from pca_engine.export.results import result_tables
from pca_engine.export.saved import saved_bytes
from pca_engine.export.scripts import script_files
from pca_engine.export.spreadsheets import csv_bytes, fits_a_sheet, workbook_bytes
from pca_engine.figures.theme import on_paper
from pca_engine.language import _
from pca_workbench import controls, display
from pca_workbench.charts import chart
from pca_workbench.display import download, file_name
from pca_workbench.workspace import workspace

space = workspace()
project = space.project()
analysis, tables = project.analysis, result_tables(project)


def figures() -> None:
    available = gallery(project)
    side, picture = st.columns([1, 3], gap="medium")
    with side:
        name = controls.one_of(
            "figure", _("Figure"), {name: title for name, (title, _draw) in available.items()}
        )
        controls.bound(st.text_input, "title", _("Title"))
        controls.bound(st.number_input, "width", _("Width (pixels)"), 200, 4_000, step=50)
        controls.bound(st.number_input, "height", _("Height (pixels)"), 200, 4_000, step=50)
        st.caption(_("The toolbar of any other chart saves it in this size too."))
    with picture:
        chart(on_paper(available[name][1](), space.view.title), name, buttons=True)


def methods() -> None:
    st.code(" ".join(map(str, methods_paragraph(project))), None, wrap_lines=True)


display.lead(analysis.headline)
report, sheets, again = st.columns(3, border=True)
with report:
    st.subheader(_("Report"), anchor=False)
    st.markdown(
        _("One file with every figure, reading and method. It opens offline, and prints to PDF.")
    )
    download(
        _("Report (HTML)"), file_name("report.html"), lambda: report_bytes(project), type="primary"
    )
with sheets:
    st.subheader(_("Tables"), anchor=False)
    comma = controls.bound(
        st.toggle,
        "decimal_comma",
        _("Semicolons and decimal commas, for a Spanish Excel"),
        value=bool(space.get("decimal_comma")),
    )
    download(
        _("Your data with the scores (CSV)"),
        file_name("scores.csv"),
        lambda: csv_bytes(tables["data_with_scores"](), comma),
    )
    download(
        _("All tables (ZIP of CSV)"),
        file_name("tables.zip"),
        lambda: zip_bytes(project_files(project, decimal_comma=comma)),
    )
    download(_("All tables (Excel)"), file_name("tables.xlsx"), lambda: workbook_bytes(tables))
    if not fits_a_sheet(analysis.table.rows, len(analysis.table.names) + analysis.kept):
        st.caption(
            _(
                "Some tables are too large for a sheet. The workbook says which; the ZIP has them "
                "whole."
            )
        )
    with st.container(horizontal=True, vertical_alignment="bottom"):
        name = controls.one_of("one_table", _("One table"), {name: name for name in tables})
        download(
            "CSV",
            file_name(f"{name}.csv"),
            lambda: csv_bytes(tables[name](), comma),
            key="download-one",
        )
with again:
    st.subheader(_("Repeat it"), anchor=False)
    st.markdown(
        _("Scripts that give the same numbers from your original file, without this program.")
    )
    download(
        _("Python and R scripts (ZIP)"),
        file_name("scripts.zip"),
        lambda: zip_bytes(script_files(project).items()),
    )
    st.markdown(
        _(
            "Your choices and the fitted model, without the rows. Open it on the Data page; a "
            "refresh of the browser loses an upload."
        )
    )
    download(_("Saved analysis (JSON)"), "analysis.json", lambda: saved_bytes(project))

display.fold(_("Figures as SVG or PNG"), figures)
display.fold(_("A methods paragraph for a paper"), methods)
