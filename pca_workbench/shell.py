"""What every page shares: navigation, language, the strip, and what happens on a dead end."""

import json
from pathlib import Path

import streamlit as st

from pca_engine import analyze
from pca_engine.export.prose import SCALE_NAMES
from pca_engine.export.saved import saved_bytes
from pca_engine.figures.biplot import biplot
from pca_engine.figures.panels import METHOD_NAMES
from pca_engine.language import LANGUAGES, N_, _, set_language
from pca_engine.problems import Message, UserError
from pca_engine.samples import load_sample
from pca_workbench import controls, display, uploads
from pca_workbench.departures import forgetting_old_widgets
from pca_workbench.links import follow_link, update_link
from pca_workbench.server import SITE
from pca_workbench.waiting import showing_progress
from pca_workbench.workspace import workspace

PAGES = {
    "data": N_("Data"),
    "variables": N_("Variables"),
    "variance": N_("Variance"),
    "biplot": N_("Biplot"),
    "3d": N_("3D"),
    "components": N_("Components"),
    "outliers": N_("Outliers"),
    "compare": N_("Compare"),
    "export": N_("Export"),
    "learn": N_("Learn"),
}
_STYLE = (Path(__file__).parent / "style.css").read_text()
_ICON = (Path(__file__).parent / "icon.svg").read_text()
MOST_NOTICES = 40


def warm_up() -> None:
    analysis = analyze(load_sample("iris"))
    biplot(analysis).to_json(validate=False)
    analysis.table.frame()


def page_file(name: str) -> Path:
    return SITE / "pages" / f"{'space' if name == '3d' else name}.py"


def show_page() -> None:
    arriving = "workspace" not in st.session_state
    space = workspace()
    if arriving:
        follow_link(space)
    set_language(space.language)
    pages = [
        st.Page(page_file(name), title=_(title), url_path=name, default=name == "data")
        for name, title in PAGES.items()
    ]
    page = st.navigation(pages, position="top")
    space.page = page.url_path
    st.set_page_config(f"{page.title} · PCA Workbench", _ICON, "wide")
    update_link(space)
    # Streamlit's uploader has no translations; the style sheet puts these in.
    words = {"choose-file": _("Choose a file"), "drop-file": _("or drop it here")}
    variables = "".join(
        f"--{name}: {json.dumps(text, ensure_ascii=False)};" for name, text in words.items()
    )
    st.html(f"<style>:root {{{variables}}} {_STYLE}</style>")
    strip = st.container(horizontal=True, vertical_alignment="center", key="strip")
    with forgetting_old_widgets(), showing_progress():
        refusal = uploads.take_in_candidate()
        with strip:
            _strip()
        with st.container(key="problems"):
            for problem in filter(None, (space.problem, refusal)):
                st.error(display.markdown(problem))
        space.problem = None
        try:
            page.run()
        except UserError as error:
            _dead_end(error.message)
        except MemoryError:
            _dead_end(
                Message("There is not enough memory for this table. Keep fewer rows or columns.")
            )


def _strip() -> None:
    space = workspace()
    facts, notices = [display.code(space.state.name)], []
    try:
        analysis = space.analysis
        notices = analysis.notices
        rows, read = len(analysis.rows), analysis.table.rows
        facts += [
            _("{rows} rows", rows=rows)
            if rows == read
            else _("{rows} of {read} rows", rows=rows, read=read),
            _("{count} variables", count=len(analysis.variables)),
            _(SCALE_NAMES[analysis.scaling.scale]),
        ]
        if (transform := space.get("transform")) != "none":
            facts.append(transform)
        if analysis.method != "classical":
            facts.append(_(METHOD_NAMES[analysis.method]))
    except UserError:
        analysis = None  # the page says why
    st.markdown(" · ".join(facts), width="stretch")
    if notices:
        with st.popover(
            _("Notices: {count}", count=len(notices)), type="tertiary", icon=":material/info:"
        ):
            display.bullets(notices[:MOST_NOTICES])
    if analysis and not space.state.sample:
        display.download(
            _("Save analysis"),
            "analysis.json",
            lambda: saved_bytes(space.project()),
            key="save",
            type="tertiary",
            help=_(
                "A refresh of the browser loses your upload and your choices. This file and your "
                "data file bring them back."
            ),
        )
    controls.segments(
        "language",
        _("Language"),
        {language: language.upper() for language in LANGUAGES},
        value=space.language,
        store=lambda language: setattr(space, "language", language),
        label_visibility="collapsed",
    )


def _dead_end(why: Message) -> None:
    st.error(display.markdown(why))
    with st.container(horizontal=True, vertical_alignment="center"):
        display.undo_button("undo-dead-end")
        st.page_link(page_file("variables"), label=_("Change the variables"))
        st.page_link(page_file("data"), label=_("Change the data"))


def show_apology() -> None:
    set_language(workspace().language)
    st.error(
        _(
            "Something went wrong on the server, and its log has the cause. Your data and choices "
            "are still here."
        )
    )
    display.undo_button("undo-apology")
