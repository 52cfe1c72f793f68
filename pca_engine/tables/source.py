"""A file's bytes: where they come from, their digest, their format and their text."""

import gzip
import io
import os
import zlib
from dataclasses import dataclass, field
from pathlib import Path
from typing import Literal

from pca_engine.cache import digest
from pca_engine.limits import MEGABYTE, check_bytes, limit
from pca_engine.problems import UserError

Format = Literal["text", "workbook", "parquet", "frame"]
ENCODINGS = ["utf_8", "utf_16", "utf_16_le", "cp1252"]
UTF8_MARK = b"\xef\xbb\xbf"


@dataclass(frozen=True)
class Source:
    data: bytes = field(repr=False, compare=False)
    digest: str

    @classmethod
    def of(cls, origin: Source | bytes | str | os.PathLike[str]) -> Source:
        if isinstance(origin, Source):
            return origin
        data = origin if isinstance(origin, bytes) else read_file(Path(origin))
        check_bytes(len(data))
        return cls(data, digest(data))


def read_file(path: Path) -> bytes:
    try:
        check_bytes(path.stat().st_size)
        return path.read_bytes()
    except OSError as error:
        raise UserError(
            "The file {path} can't be opened ({cause:plain}). Check its name and place.",
            path=str(path),
            cause=error.strerror or "",
        ) from None


def unpacked(data: bytes) -> bytes:
    if not data.startswith(b"\x1f\x8b"):
        return data
    try:
        # Counted first, in pieces, so that a refusal costs no memory.
        with gzip.open(io.BytesIO(data)) as stream:
            check_bytes(stream.seek(limit("PCA_MAX_FILE_MB") * MEGABYTE + 1))
        return gzip.decompress(data)
    except OSError, EOFError, zlib.error:
        raise UserError("The gzip file is damaged or cut short. Compress it again.") from None


def format_of(data: bytes) -> Format:
    if data.startswith((b"PK\x03\x04", b"\xd0\xcf\x11\xe0")):
        return "workbook"
    return "parquet" if data.startswith(b"PAR1") and b"\0" in data[:4096] else "text"


def not_a_table() -> UserError:
    return UserError(
        "This file is not a table. Use CSV, TSV, XLSX, XLS, ODS or Parquet; "
        "if it is text in an unusual encoding, name the encoding."
    )


def as_utf8(data: bytes, encoding: str | None) -> tuple[bytes, str]:
    """The text as UTF-8, and the encoding that it was in."""
    if encoding is None:
        from charset_normalizer import from_bytes

        best = from_bytes(data, cp_isolation=ENCODINGS, preemptive_behaviour=False).best()
        if best is None:
            raise not_a_table()
        encoding = best.encoding
        text = data if encoding == "utf_8" else str(best).encode()
    else:
        try:
            text = data.decode(encoding).encode()
        except LookupError, ValueError:
            raise UserError(
                "The file can't be read as {encoding}. Choose another encoding.", encoding=encoding
            ) from None
    if b"\0" in text[:65_536] or text.startswith((b"%PDF", b"<!DOCTYPE", b"<html", b"<?xml")):
        raise not_a_table()
    return text.removeprefix(UTF8_MARK), encoding
