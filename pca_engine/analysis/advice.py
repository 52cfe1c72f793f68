"""Help with the choices that come before a fit."""

import numpy as np

from pca_engine.analysis.core import Core
from pca_engine.cache import RESULTS
from pca_engine.prepare.cleaning import chosen
from pca_engine.prepare.gaps import Cost, cost_of
from pca_engine.problems import Message
from pca_engine.settings import Missing

SIMILAR_SPREAD = 3


def scaling_advice(analysis: Core) -> Message:
    squares, names = analysis.cleaned.squares, analysis.variables
    ratio = float(np.sqrt(squares.max() / squares.min()))
    if ratio <= SIMILAR_SPREAD:
        return Message(
            "The variables have similar spreads (within {ratio:.1f}×), so the scaling matters "
            "little. Standardise unless they share one unit.",
            ratio=ratio,
        )
    return Message(
        "{widest} spreads {ratio:,.0f} times as much as {narrowest}, and unscaled it would hold "
        "{share:.0%} of the variance. Standardise, unless all variables share one unit and the "
        "larger spreads matter more.",
        widest=names[int(squares.argmax())],
        narrowest=names[int(squares.argmin())],
        ratio=ratio,
        share=float(squares.max() / squares.sum()),
    )


def gaps_before_cleaning(analysis: Core) -> tuple[np.ndarray, list[str], dict[Missing, Cost]]:
    """Flags the gaps of the chosen rows and variables, and says what each remedy would cost."""

    def compute() -> tuple[np.ndarray, list[str], dict[Missing, Cost]]:
        ledger = chosen(analysis.table, analysis.settings)
        gaps = np.isnan(ledger.values())
        ways: tuple[Missing, ...] = ("auto", "drop", "mean", "iterative")
        return gaps, ledger.variables, {way: cost_of(gaps, way) for way in ways}

    settings = analysis.settings
    return RESULTS.get((*analysis.table.key, settings.columns, settings.rows, "gaps"), compute)
