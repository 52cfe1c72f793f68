"""Why my numbers differ: finds the scaling and convention behind a list of numbers."""

import re
from collections.abc import Iterator
from decimal import Decimal

import numpy as np
import pandas as pd

from pca_engine.analysis import Analysis
from pca_engine.language import N_, _
from pca_engine.lessons.parts import Entry, Parts, Sheet, example
from pca_engine.problems import Message

SOFTWARE = {"r": "R (prcomp)", "factominer": "FactoMineR", "sklearn": "scikit-learn"}
SCALES = {"standard": N_("standardised"), "center": N_("centred only")}
SHOWN = 6


def typed_numbers(text: str) -> list[Decimal]:
    """Without any point, a comma between digits is decimal. Labels such as PC1 are skipped."""
    text = re.sub(r"\[\d+\]|\b(?![eE][+-]?\d)[^\W\d]+\.?\d+", " ", text[:5_000])
    if "." not in text:
        text = re.sub(r"(?<=\d),(?=\d)", ".", text)
    return [Decimal(found) for found in re.findall(r"\d*\.?\d+(?:[eE][+-]?\d{1,2})?", text)]


def _agrees(typed: list[Decimal], values: np.ndarray) -> bool:
    """Whether the typed numbers are the first values, rounded or cut at their last digit."""
    given = np.array(sorted(typed, reverse=True))
    unit = np.array([10.0 ** int(number.as_tuple().exponent) for number in given])
    excess = np.r_[values, np.zeros(len(given))][: len(given)] - given.astype(float)
    slack = 1e-9 * values[0]
    return bool(np.all((excess >= -unit / 2 - slack) & (excess < unit + slack)))


def _candidates(analysis: Analysis) -> Iterator[tuple[str, str, Analysis]]:
    for scale in SCALES:
        for convention in SOFTWARE:
            yield scale, convention, analysis.changed(scale=scale, convention=convention)


def identify(analysis: Analysis, text: str) -> list[Message]:
    if not (typed := typed_numbers(text)):
        return (
            [Message("No numbers were found. Separate them with spaces.")] if text.strip() else []
        )
    found: dict[tuple[str, str], list[str]] = {}
    for scale, convention, fitted in _candidates(analysis):
        forms = {
            N_("the eigenvalues"): fitted.fit.eigenvalues,
            N_("the standard deviations (square roots of the eigenvalues)"): np.sqrt(
                fitted.fit.eigenvalues
            ),
            N_("the shares of variance"): fitted.shares,
            N_("the percentages of variance"): 100 * fitted.shares,
        }
        for form, values in forms.items():
            if _agrees(typed, values):
                found.setdefault((form, scale), []).append(SOFTWARE[convention])
    return [
        Message(
            "These are {form} with the variables {scale}, as {software:plain} would give them.",
            form=Message(form),
            scale=Message(SCALES[scale]),
            software=software,
        )
        for (form, scale), software in found.items()
    ] or [
        Message(
            "No scaling or convention gives these numbers. Check that you used the same rows and "
            "variables, and that no identifier was among them."
        )
    ]


def build(analysis: Analysis, entered: str) -> Parts:
    iris = example("iris")
    rows = {
        f"{SOFTWARE[convention]}, {_(SCALES[scale])}": fitted.fit.eigenvalues[:SHOWN]
        for scale, convention, fitted in _candidates(analysis)
    }
    frame = pd.DataFrame.from_dict(rows, orient="index").rename(columns=analysis.name)
    return {
        "eigenvalues": Sheet(frame, _("Eigenvalues")),
        "notes": iris.changed(convention="sklearn").fit.eigenvalues.tolist(),
        "r_first": iris.fit.eigenvalues[0],
        "notes_total": iris.changed(convention="sklearn").fit.total_variance,
        "entry": iris.fit.vectors[0, 0],
        "loading": iris.loading_matrix([0])[0, 0],
        "yours": Entry(_("Paste your eigenvalues")),
        "verdict": identify(analysis, entered),
    }
