"""The files of a project, for a folder or a ZIP."""

import io
import json
import os
import zipfile
from collections.abc import Iterable, Iterator
from pathlib import Path

from pca_engine.analysis.summary import summary
from pca_engine.export.project import Project
from pca_engine.export.results import result_tables
from pca_engine.export.saved import saved_bytes
from pca_engine.export.spreadsheets import csv_bytes, workbook_bytes
from pca_engine.problems import UserError

Files = Iterable[tuple[str, bytes]]


def summary_bytes(project: Project) -> bytes:
    document = summary(project.analysis)
    if project.new:
        document["notices"] += [str(notice) for notice in project.new.notices]
    for found in project.embeddings:
        document["notices"] += [str(notice) for notice in found.notices]
        document.setdefault("embeddings", {})[found.method] = found.parameters
    return json.dumps(document, ensure_ascii=False, indent=1).encode()


def project_files(
    project: Project, report: bool = False, workbook: bool = False, decimal_comma: bool = False
) -> Iterator[tuple[str, bytes]]:
    yield "summary.json", summary_bytes(project)
    yield "analysis.json", saved_bytes(project)
    tables = result_tables(project)
    for name, make in tables.items():
        yield f"{name}.csv", csv_bytes(make(), decimal_comma)
    if workbook:
        yield "tables.xlsx", workbook_bytes(tables)
    if report:
        from pca_engine.export.report import report_bytes
        from pca_engine.export.scripts import script_files

        yield "report.html", report_bytes(project)
        yield from script_files(project).items()


def zip_bytes(files: Files) -> bytes:
    stream = io.BytesIO()
    with zipfile.ZipFile(stream, "w", zipfile.ZIP_DEFLATED, compresslevel=1) as archive:
        for name, data in files:
            archive.writestr(name, data)
    return stream.getvalue()


def write_files(files: Files, folder: Path, inputs: Iterable[Path] = ()) -> None:
    """Refuses to overwrite any of `inputs`."""
    protected = {path.resolve() for path in inputs}
    try:
        folder.mkdir(parents=True, exist_ok=True)
        for name, data in files:
            if (folder / name).resolve() in protected:
                raise UserError(
                    "Writing {name} would overwrite your data. Choose another folder.", name=name
                )
            (folder / name).write_bytes(data)
    except OSError as error:
        raise UserError(
            "The folder {folder} can't be written to ({cause:plain}). Choose another folder.",
            folder=str(folder),
            cause=error.strerror or "",
        ) from None


def write_folder(project: Project, folder: str | os.PathLike[str], **options: bool) -> None:
    """Options: `report`, `workbook`, `decimal_comma`."""
    write_files(project_files(project, **options), Path(folder))
