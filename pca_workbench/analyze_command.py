"""`pca-workbench analyze`. The text summary needs neither pandas nor Plotly, so they load late."""

from argparse import Namespace
from dataclasses import replace
from itertools import chain
from typing import TYPE_CHECKING

from pca_engine.analysis import Analysis
from pca_engine.diagnostics.retention import recommendation
from pca_engine.language import _, number
from pca_engine.problems import Notice, UserError
from pca_engine.settings import STAGE_OF, RowFilter, Settings
from pca_engine.tables.joining import annotate, with_selections
from pca_engine.tables.reader import read_table
from pca_engine.tables.source import Source

if TYPE_CHECKING:
    from pca_engine.export.saved import Saved

SHOWN_COMPONENTS = 15
FURTHER_TABLES = (
    "kmo",
    "eigenvalue_intervals",
    "loading_intervals",
    "unusual_values",
    "lof",
    "reconstructed",
)


def run(options: Namespace) -> str:
    if (options.report or options.xlsx or options.also) and not options.out:
        raise UserError("--report, --xlsx and --also write files, so they need --out DIR.")
    if options.frozen and not options.settings:
        raise UserError("--frozen needs --settings with the saved analysis that holds the model.")
    if unknown := [name for name in options.also if name not in FURTHER_TABLES]:
        raise UserError(
            "--also takes {names}, not {unknown}.", names=FURTHER_TABLES, unknown=unknown
        )
    source, saved = Source.of(options.file), None
    notices: list[Notice] = []
    if options.settings:
        from pca_engine.export.saved import load_saved

        saved = load_saved(options.settings)
        if options.frozen:
            return _frozen(saved, source, options)
        saved, notices = saved.for_file(source.digest)
    given = {name: value for name, value in vars(options).items() if name in STAGE_OF}
    if options.keep:
        given["filters"] = [row_filter(text) for text in options.keep]
    settings = (saved.settings if saved else Settings()).changed(**given)
    table = read_table(source, settings.reading)
    if options.annotations:
        table = annotate(table, read_table(options.annotations))
    elif saved and saved.annotated:
        raise UserError("This analysis was saved with a file of annotations. Add that file too.")
    table = with_selections(table, saved.selections if saved else {})
    analysis = Analysis(replace(table, notices=(*notices, *table.notices)), settings)
    if options.json or options.out or options.project or options.embed:
        return _with_files(analysis, source, saved, options)
    return text_summary(analysis, options.file.name)


def row_filter(text: str) -> RowFilter:
    column, _equals, wanted = text.rpartition("=")
    low, dots, high = wanted.partition("..")
    try:
        if dots or not column:
            bounds = [float(end) if end else None for end in (low, high if dots else low)]
            return RowFilter(column or None, None, *bounds)
    except ValueError:
        raise UserError(
            "{text} is no filter. Write COLUMN=A,B or COLUMN=LOW..HIGH or FIRST..LAST.", text=text
        ) from None
    return RowFilter(column, tuple(wanted.split(",")))


def _with_files(analysis: Analysis, source: Source, saved: Saved | None, options: Namespace) -> str:
    from pca_engine.embeddings.request import embed
    from pca_engine.export.bundle import project_files, summary_bytes, write_files
    from pca_engine.export.project import Project
    from pca_engine.export.spreadsheets import csv_bytes
    from pca_engine.figures.view import View

    chosen = {
        name: value for name in ("clusters", "clustering") if (value := getattr(options, name))
    }
    methods = dict.fromkeys(options.embed or (saved.embeddings if saved and options.out else ()))
    project = Project(
        analysis,
        replace(saved.view if saved else View(), **chosen),
        options.file.name,
        source,
        analysis.project(options.project) if options.project else None,
        tuple(embed(analysis, method) for method in methods),
        saved.selections if saved else {},
        bool(options.annotations),
    )
    if options.out:
        files = project_files(project, options.report, options.xlsx, options.decimal_comma)
        further = [
            (f"{name}.csv", csv_bytes(getattr(analysis, name), options.decimal_comma))
            for name in options.also
        ]
        inputs = filter(None, (options.file, options.annotations, options.project))
        write_files(chain(files, further), options.out, inputs)
    if options.json:
        return summary_bytes(project).decode()
    lines = [text_summary(analysis, options.file.name)]
    if project.new:
        lines += [
            "",
            _("New rows"),
            *map(str, project.new.notices),
            project.new.frame().to_string(max_rows=20),
        ]
    for found in project.embeddings:
        lines += [
            "",
            *map(str, found.notices),
            found.method,
            found.frame(analysis).to_string(max_rows=6),
        ]
    return "\n".join(lines)


def _frozen(saved: Saved, source: Source, options: Namespace) -> str:
    import json

    from pca_engine.export.bundle import write_files
    from pca_engine.export.spreadsheets import csv_bytes

    new = saved.project(source)
    if options.out:
        write_files(
            [("projected.csv", csv_bytes(new.frame(), options.decimal_comma))],
            options.out,
            [options.file],
        )
    notices, outliers = (
        list(map(str, new.notices)),
        new.labels(new.distances.beyond) if new.distances else [],
    )
    if options.json:
        return json.dumps(
            {"notices": notices, "rows_used": len(new.rows), "outliers": outliers},
            ensure_ascii=False,
        )
    counted = [str(new.distances.verdict)] if new.distances else []
    return "\n".join([*notices, *counted, new.frame().to_string(max_rows=20)])


def text_summary(analysis: Analysis, name: str) -> str:
    table, eigenvalues = analysis.table, analysis.fit.eigenvalues
    lines = [
        _(
            "{name:plain}: {rows} rows and {columns} columns read; {used} rows and {variables} "
            "variables used.",
            name=name,
            rows=table.rows,
            columns=len(table.names),
            used=len(analysis.rows),
            variables=len(analysis.variables),
        ),
        *(f"- {notice}" for notice in analysis.notices),
        "",
        f"{'':6}{_('Eigenvalue'):>14}{_('Share of variance'):>26}{_('Cumulative'):>13}",
    ]
    shown = zip(
        eigenvalues[:SHOWN_COMPONENTS], analysis.shares, analysis.shares.cumsum(), strict=False
    )
    for at, (value, share, total) in enumerate(shown):
        cells = number(value, ".5g"), number(share, ".1%"), number(total, ".1%")
        lines.append(f"{analysis.name(at):6}{cells[0]:>14}{cells[1]:>26}{cells[2]:>13}")
    if len(eigenvalues) > SHOWN_COMPONENTS:
        lines.append(
            _(
                "Further components: {n}. --json lists them all.",
                n=len(eigenvalues) - SHOWN_COMPONENTS,
            )
        )
    text = "\n".join([*lines, "", str(recommendation(analysis.parallel)), str(analysis.headline)])
    # Control characters in a name must not reach the terminal.
    return "".join(c if c.isprintable() or c in "\n\xa0" else " " for c in text)
