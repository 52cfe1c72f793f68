"""The tables that are one click away: public ones from `sample_data`, and generated ones."""

import json
from collections.abc import Callable
from functools import cache
from pathlib import Path

from pca_engine import examples
from pca_engine.language import N_
from pca_engine.problems import Message, UserError
from pca_engine.tables.reader import read_table
from pca_engine.tables.source import Source
from pca_engine.tables.table import Table

_PACKAGE = Path(__file__).parent
# Inside the package once installed; beside it in a checkout.
FOLDER = next(filter(Path.is_dir, (_PACKAGE / "sample_data", _PACKAGE.parent / "sample_data")))

PUBLIC = {
    "iris": N_("Iris"),
    "wine": N_("Wine"),
    "penguins": N_("Penguins"),
    "usarrests": N_("US arrests"),
    "digits": N_("Digits"),
}
GENERATED: dict[str, tuple[str, Callable[[], examples.Example]]] = {
    "cloud": (N_("Normal cloud"), examples.cloud),
    "pancake": (N_("Pancake"), examples.pancake),
    "hidden_shape": (N_("Hidden shape"), examples.hidden_shape),
    "buried_signal": (N_("Buried signal"), examples.buried_signal),
    "noise": (N_("Pure noise"), examples.noise),
    "exam_marks": (N_("Exam marks"), examples.exam_marks),
    "swiss_roll": (N_("Swiss roll"), examples.swiss_roll),
    "thin_classes": (N_("Thin classes"), examples.thin_classes),
}
TITLES = PUBLIC | {name: title for name, (title, _make) in GENERATED.items()}


@cache
def sample_source(name: str) -> Source:
    if name not in TITLES:
        raise UserError(
            "There is no sample {name}. Choose one of {names}.", name=name, names=list(TITLES)
        )
    if name in PUBLIC:
        return Source.of(FOLDER / f"{name}.csv")
    return Source.of(examples.as_csv(GENERATED[name][1]()))


def load_sample(name: str) -> Table:
    return read_table(sample_source(name))


def credit(name: str) -> Message:
    if name in GENERATED:
        return Message("Generated for the lessons, from a fixed seed.")
    entry = json.loads((FOLDER / "manifest.json").read_text(encoding="utf-8"))[name]
    return Message("Source: {source:plain}. Licence: {licence:plain}.", **entry)
