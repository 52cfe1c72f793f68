"""One HTML file that opens offline and prints."""

import json
from dataclasses import dataclass, field
from datetime import date
from typing import Any

import pandas as pd
from plotly.offline import get_plotlyjs

from pca_engine.analysis.account import account
from pca_engine.diagnostics.retention import recommendation
from pca_engine.export import headings, prose
from pca_engine.export.gallery import MOST_POINTS, gallery
from pca_engine.export.markup import table_html
from pca_engine.export.project import Project
from pca_engine.export.rendering import render
from pca_engine.export.results import project_scoreboard
from pca_engine.figures.biplot import biplot_notes
from pca_engine.figures.theme import TOOLBAR, on_paper
from pca_engine.figures.variables import strongest
from pca_engine.language import _, current_language
from pca_engine.problems import UserError

MOST_ROWS, MOST_COLUMNS = 25, 8


@dataclass
class Section:
    title: str
    parts: list[tuple[str, Any]] = field(default_factory=list)

    def say(self, *sentences: object) -> None:
        if sentences:
            self.parts.append(("text", " ".join(map(str, sentences))))

    def itemise(self, items: list[Any]) -> None:
        if items:
            self.parts.append(("items", [str(item) for item in items]))

    def table(self, caption: str, frame: pd.DataFrame, rows: int = MOST_ROWS) -> None:
        if len(frame):
            html = table_html(frame, caption, rows=rows, columns=MOST_COLUMNS)
            self.parts.append(("table", html))

    def figure(self, project: Project, name: str) -> None:
        title, draw = gallery(project)[name]
        chart = on_paper(draw(), project.view.title if name == "biplot" else "")
        self.parts.append(
            (
                "figure",
                {"name": name, "title": title, "spec": json.loads(chart.to_json(validate=False))},
            )
        )


def report_bytes(project: Project) -> bytes:
    makers = (_data, _variance, _components, _biplot, _groups, _outliers, _embeddings, _methods)
    return render(
        "report.html",
        language=current_language(),
        title=_("Principal component analysis"),
        name=project.name,
        date=date.today().isoformat(),
        headline=str(project.analysis.headline),
        sections=[section for make in makers if (section := make(project)).parts],
        plotly=get_plotlyjs(),
        toolbar=TOOLBAR,
        view=project.view,
    )


def _data(project: Project) -> Section:
    analysis, section = project.analysis, Section(_("What was read, and how it was prepared"))
    section.say(
        _(
            "The table has {rows} rows and {columns} columns. The fit used {used} rows and these "
            "variables, {scale:plain}: {names}.",
            rows=analysis.table.rows,
            columns=len(analysis.table.names),
            used=len(analysis.rows),
            scale=_(prose.SCALE_NAMES[analysis.scaling.scale]),
            names=analysis.variables,
        )
    )
    section.itemise([*analysis.notices, *analysis.checks])
    entries = account(analysis, MOST_ROWS)
    section.table(_("Not in the fit"), entries[entries["outcome"] != _("variable")])
    return section


def _variance(project: Project) -> Section:
    analysis, section = project.analysis, Section(_("How many components"))
    section.say(recommendation(analysis.parallel), analysis.headline)
    section.figure(project, "scree")
    section.table(_("Eigenvalues"), analysis.eigenvalues, max(12, analysis.kept + 2))
    section.table(_("What each rule suggests"), headings.rules_table(analysis))
    try:
        section.say(prose.adequacy_sentence(analysis))
    except UserError as undefined:
        section.say(undefined)
    return section


def _components(project: Project) -> Section:
    analysis, section = project.analysis, Section(_("What the components mean"))
    shown = range(min(analysis.kept, MOST_COLUMNS))
    section.itemise([analysis.reading(at, project.view.sign(at) < 0) for at in shown])
    section.say(*analysis.close_components[:3])
    if flipped := [analysis.name(at) for at in shown if project.view.sign(at) < 0]:
        section.say(
            _("Flipped in figures and readings, but not in tables: {names:plain}.", names=flipped)
        )
    section.figure(project, "correlation_circle")
    loadings = analysis.loadings
    section.table(
        _("Loadings, the largest first"), loadings.iloc[strongest(loadings.to_numpy(), MOST_ROWS)]
    )
    if analysis.rotated:
        section.itemise(analysis.rotated_readings[:MOST_COLUMNS])
        section.table(
            _("Rotated loadings"),
            analysis.rotated_loadings.iloc[strongest(analysis.rotated.loadings, MOST_ROWS)],
        )
    return section


def _biplot(project: Project) -> Section:
    section = Section(_("Biplot"))
    section.figure(project, "biplot")
    section.say(*biplot_notes(project.analysis, project.view, MOST_POINTS))
    return section


def _groups(project: Project) -> Section:
    analysis, section = project.analysis, Section(_("Groups and annotations"))
    section.table(
        _("η²: the share of each component's variance that lies between groups"),
        analysis.eta_squared,
    )
    section.table(
        _("v-tests: beyond ±2, a group's mean differs from the overall mean"),
        analysis.category_v_tests,
    )
    section.table(
        _("Correlations of the supplementary variables"), analysis.supplementary_correlations
    )
    return section


def _outliers(project: Project) -> Section:
    analysis, section = project.analysis, Section(_("Outliers"))
    if analysis.orthogonal:
        section.say(analysis.row_distances.verdict)
        section.figure(project, "outliers")
        section.table(_("The farthest rows"), headings.odd_rows(analysis, 15))
    if project.new:
        section.say(
            *([_("New rows"), "—", project.new.distances.verdict] if project.new.distances else [])
        )
        section.table(_("New rows"), project.new.frame())
    return section


def _embeddings(project: Project) -> Section:
    section = Section(_("t-SNE and UMAP"))
    if project.embeddings:
        scores, verdict = project_scoreboard(project)
        section.say(verdict, *(notice for found in project.embeddings for notice in found.notices))
        section.table(_("Scoreboard"), scores)
        for found in project.embeddings:
            section.figure(project, found.method)
    return section


def _methods(project: Project) -> Section:
    section = Section(_("Methods"))
    section.say(*prose.methods_paragraph(project))
    return section
