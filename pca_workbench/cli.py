"""`pca-workbench`: serves the dashboard, or analyses a file."""

import argparse
import io
import os
import sys
from collections.abc import Sequence
from dataclasses import fields
from pathlib import Path
from typing import Any, Literal, get_args, get_origin

from pca_engine import __version__
from pca_engine.language import LANGUAGES, _, using_language
from pca_engine.problems import UserError
from pca_engine.records import without_none
from pca_engine.settings import DEFAULTS


def _add_settings(parser: argparse.ArgumentParser) -> None:
    """One flag for each option of `Settings`; a flag that isn't given changes nothing."""
    for stage in fields(DEFAULTS):
        group = parser.add_argument_group(stage.name, argument_default=argparse.SUPPRESS)
        for entry in fields(getattr(DEFAULTS, stage.name)):
            if "meaning" not in entry.metadata:
                continue
            hint = without_none(entry.type)
            how: dict[str, Any] = {"type": hint}
            if hint is bool:
                how = {"action": argparse.BooleanOptionalAction}
            elif get_origin(hint) is Literal:
                how = {"choices": get_args(hint)}
            elif get_origin(hint) is tuple:
                how = {"nargs": "+", "type": get_args(hint)[0], "metavar": "X"}
            default = (
                ""
                if entry.default in (None, ()) or hint is bool
                else f" (default: {entry.default})"
            )
            group.add_argument(
                f"--{entry.name.replace('_', '-')}", help=entry.metadata["meaning"] + default, **how
            )


def parser() -> argparse.ArgumentParser:
    top = argparse.ArgumentParser(
        "pca-workbench", description="With no command, serves the dashboard."
    )
    top.add_argument("--version", action="version", version=__version__)
    top.add_argument("--port", type=int, help="default: 8501")
    top.add_argument("--address", metavar="HOST", help="default: 127.0.0.1")
    commands = top.add_subparsers(dest="command")
    commands.add_parser("compile", help="compile UMAP now, instead of when it is first used")
    commands.add_parser("health", help="exit 0 if the server on this machine answers")
    analyze = commands.add_parser("analyze", help="analyse a file without a browser")
    add = analyze.add_argument
    add("file", type=Path)
    add("--json", action="store_true", help="print summary.json instead of text")
    add(
        "--out",
        type=Path,
        metavar="DIR",
        help="write the summary, the saved analysis and the tables",
    )
    add("--report", action="store_true", help="with --out: also the report and the scripts")
    add("--xlsx", action="store_true", help="with --out: also the tables as one workbook")
    add("--decimal-comma", action="store_true", help="write CSV with semicolons and decimal commas")
    add("--settings", type=Path, metavar="FILE", help="start from a saved analysis.json")
    add(
        "--frozen", action="store_true", help="with --settings: project into its model, don't refit"
    )
    add("--lang", choices=LANGUAGES, default="en", help="language of messages and the report")
    add("--annotations", type=Path, metavar="FILE", help="a second table, joined by identifier")
    add("--project", type=Path, metavar="FILE", help="new rows to place in the fitted model")
    add(
        "--embed", nargs="+", choices=("tsne", "umap"), default=[], help="embed the prepared matrix"
    )
    add(
        "--keep",
        action="append",
        metavar="FILTER",
        help="COLUMN=A,B or COLUMN=LOW..HIGH or FIRST..LAST",
    )
    add("--clusters", type=int, metavar="K", help="add K clusters of the scores to the output")
    add("--clustering", choices=("kmeans", "ward"), help="default: kmeans")
    add(
        "--also",
        nargs="+",
        default=[],
        metavar="TABLE",
        help="with --out: further tables, such as kmo",
    )
    _add_settings(analyze)
    return top


def main(arguments: Sequence[str] | None = None) -> int:
    options = parser().parse_args(arguments)
    if options.command is None:
        from pca_workbench.server import serve

        return serve(options.address, options.port)
    if options.command == "health":
        from pca_workbench.server import is_healthy

        return 0 if is_healthy(options.port) else 1
    if options.command == "compile":
        from pca_engine.embeddings.worker import warm

        warm("umap")
        return 0
    from pca_workbench.analyze_command import run

    for stream in (sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper):
            stream.reconfigure(encoding="utf-8", errors="replace")
    with using_language(options.lang):
        try:
            print(run(options), flush=True)
        except UserError as error:
            print(error, file=sys.stderr)
            return 2
        except MemoryError:
            print(
                _("There is not enough memory for this table. Keep fewer rows or columns."),
                file=sys.stderr,
            )
            return 2
        except BrokenPipeError:  # as after `| head`
            os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
    return 0
