"""Size limits, each set by an environment variable."""

import os
from contextlib import suppress

from pca_engine.problems import UserError

MEGABYTE = 1_000_000
ALWAYS_ROOM_FOR = 10 * MEGABYTE
_BYTES_FOR_A_CELL = 24  # the number, and two working copies
DEFAULTS = {
    "PCA_MAX_FILE_MB": 500,
    "PCA_MAX_CELLS": 100_000_000,
    "PCA_MAX_COLUMNS": 100_000,
    "PCA_CACHE_MB": 1_000,
    "PCA_MEMORY_MB": 0,
    "PCA_QUEUE_LENGTH": 20,
    "PCA_LEAVE_SECONDS": 120,
}


def limit(name: str) -> int:
    text = os.environ.get(name) or str(DEFAULTS[name])
    if not text.isdecimal():
        raise UserError("{name:plain} must be a whole number, not {text}.", name=name, text=text)
    return int(text)


def check_bytes(size: int) -> None:
    most = limit("PCA_MAX_FILE_MB")
    if size > most * MEGABYTE:
        raise UserError(
            "The file holds more than the limit of {most} MB (unpacked size counts). "
            "Keep fewer rows or columns, or raise PCA_MAX_FILE_MB.",
            most=most,
        )


def check_shape(rows: int, columns: int) -> None:
    if columns > (most := limit("PCA_MAX_COLUMNS")):
        raise UserError(
            "The table has {columns} columns, over the limit of {most}. "
            "Keep fewer columns, or raise PCA_MAX_COLUMNS.",
            columns=columns,
            most=most,
        )
    if rows * columns > (most := limit("PCA_MAX_CELLS")):
        raise UserError(
            "The table has about {cells} cells, over the limit of {most}. "
            "Keep fewer rows or columns, or raise PCA_MAX_CELLS.",
            cells=rows * columns,
            most=most,
        )
    check_room(_BYTES_FOR_A_CELL * rows * columns)


def memory_in_use() -> int:
    """Of this process and its workers."""
    import psutil

    own, used = psutil.Process(), 0
    for process in (own, *own.children()):
        with suppress(psutil.Error):
            used += process.memory_info().rss
    return used


def check_room(needed: int) -> None:
    """Small tables always pass, so that a full server still serves a class."""
    budget = limit("PCA_MEMORY_MB") * MEGABYTE
    if budget and needed > ALWAYS_ROOM_FOR and memory_in_use() + needed > budget:
        raise UserError(
            "The server has no room for this table now: it needs about {needed} MB of a budget "
            "of {budget} MB. Try again later, use a smaller file, or raise PCA_MEMORY_MB.",
            needed=needed // MEGABYTE,
            budget=budget // MEGABYTE,
        )
