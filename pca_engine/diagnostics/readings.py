"""A component in plain words, from its correlations with the variables."""

from collections.abc import Sequence

import numpy as np

from pca_engine.problems import Message

SALIENT = 0.5  # of the component's strongest correlation
NAMED = 5


def reading(component: str, correlations: np.ndarray, variables: Sequence[str]) -> Message:
    strength = np.abs(correlations)
    order = np.argsort(-strength, kind="stable")
    salient = order[strength[order] >= SALIENT * strength.max()]
    high, low = (
        _few([variables[at] for at in side])
        for side in (salient[correlations[salient] > 0], salient[correlations[salient] < 0])
    )
    if high and low:
        return Message(
            "{component:plain} contrasts {high} with {low}: rows that score high have more of "
            "the first and less of the second.",
            component=component,
            high=high,
            low=low,
        )
    direction = Message("high") if high else Message("low")
    if len(salient) >= max(3, 0.6 * len(variables)):
        return Message(
            "{component:plain} is a size factor: {names} move together, and rows that score "
            "high have {direction} values in all of them.",
            component=component,
            names=high or low,
            direction=direction,
        )
    return Message(
        "{component:plain} mostly measures {names}: rows that score high have {direction} values.",
        component=component,
        names=high or low,
        direction=direction,
    )


def _few(names: list[str]) -> Message | list[str]:
    if len(names) <= NAMED + 1:
        return names
    return Message("{items} and {rest} more", items=names[:NAMED], rest=len(names) - NAMED)
