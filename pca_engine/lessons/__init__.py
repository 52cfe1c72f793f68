"""The lessons. A module computes each one's numbers and pictures; `texts/` has its words.

In a text, «name» or «name:.2f» stands for a value. A line `::: a b` puts blocks side by side,
and `::: answer` starts the part that is hidden until asked for.
"""

import re
from collections.abc import Callable, Mapping
from dataclasses import dataclass
from functools import cache
from pathlib import Path
from typing import Any

from pca_engine.analysis import Analysis
from pca_engine.cache import RESULTS
from pca_engine.language import Wording, current_language
from pca_engine.lessons import (
    biplots,
    compression,
    conventions,
    dimensions,
    failures,
    how_many,
    properties,
    rotation,
    steps,
    units,
)
from pca_engine.lessons.parts import Parts, example

TEXTS = Path(__file__).parent / "texts"
PLACEHOLDER = re.compile(r"«(\w+)(?::([^»]*))?»")


@dataclass(frozen=True)
class Lesson:
    build: Callable[[Analysis, str], Parts]  # takes the table, and what the reader entered
    sample: str
    takes_any_table: bool = True


LESSONS = {
    "dimensions": Lesson(dimensions.build, "wine"),
    "rotation": Lesson(rotation.build, "cloud"),
    "steps": Lesson(steps.build, "iris"),
    "properties": Lesson(properties.build, "iris"),
    "units": Lesson(units.build, "usarrests"),
    "how_many": Lesson(how_many.build, "wine"),
    "biplots": Lesson(biplots.build, "iris"),
    "compression": Lesson(compression.build, "digits"),
    "failures": Lesson(failures.build, "swiss_roll", takes_any_table=False),
    "embeddings": Lesson(failures.embeddings, "digits"),
    "conventions": Lesson(conventions.build, "iris"),
}


@cache
def texts(language: str) -> dict[str, tuple[str, str]]:
    """Each lesson's title and body."""
    whole = (TEXTS / f"{language}.md").read_text(encoding="utf-8")
    pieces = re.split(r"^# (\w+): (.*)$", whole, flags=re.MULTILINE)[1:]
    return {pieces[at]: (pieces[at + 1], pieces[at + 2]) for at in range(0, len(pieces), 3)}


def parts(name: str, own: Analysis | None = None, entered: str = "") -> Parts:
    lesson = LESSONS[name]
    analysis = (
        own.changed(method="classical")
        if own and lesson.takes_any_table
        else example(lesson.sample)
    )
    if name in ("embeddings", "conventions"):  # nothing in these is worth keeping
        return lesson.build(analysis, entered)
    key = (*analysis.table.key, analysis.settings, name, entered, current_language())
    return RESULTS.get(key, lambda: lesson.build(analysis, entered))


def filled(text: str, values: Mapping[str, Any], wording: Wording) -> str:
    return PLACEHOLDER.sub(
        lambda found: wording.format_field(values[found[1]], found[2] or ""), text
    )


def passages(body: str) -> list[str | list[str]]:
    """Prose as strings, and each row of blocks as a list of their names."""
    pieces = re.split(r"^::: (.*)$", body, flags=re.MULTILINE)
    return [piece.split() if at % 2 else piece for at, piece in enumerate(pieces) if piece.strip()]
