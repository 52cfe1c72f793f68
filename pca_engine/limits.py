"""Size limits, each set by an environment variable."""

import os

from pca_engine.problems import UserError

MEGABYTE = 1_000_000
DEFAULTS = {
    "PCA_MAX_FILE_MB": 500,
    "PCA_MAX_CELLS": 100_000_000,
    "PCA_MAX_COLUMNS": 100_000,
    "PCA_CACHE_MB": 1_000,
    "PCA_MEMORY_MB": 0,
    "PCA_QUEUE_LENGTH": 20,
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
