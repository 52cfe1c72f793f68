"""Compression."""

import numpy as np

from pca_engine.analysis import Analysis
from pca_engine.figures.theme import Spec, axis
from pca_engine.figures.variance import reconstruction_error
from pca_engine.language import _
from pca_engine.lessons.parts import Parts, example, slider

SIDE, IMAGES, ASKED = 8, 10, 10


def images(digits: Analysis, components: int) -> np.ndarray:
    """The first images, rebuilt. Pixels that are always blank take no part, and stay blank."""
    rebuilt = digits.changed(components=components).reconstruction(IMAGES)
    return rebuilt.reindex(columns=digits.table.numeric, fill_value=0).to_numpy()


def _side_by_side(pixels: np.ndarray) -> np.ndarray:
    framed = np.pad(pixels.reshape(-1, SIDE, SIDE), ((0, 0), (0, 1), (0, 1)))
    return np.hstack(list(framed))


def build(analysis: Analysis, _entered: str) -> Parts:
    digits = example("digits")
    errors, originals, stops = (
        digits.reconstruction_errors(),
        _side_by_side(digits.table.numbers[:IMAGES]),
        [],
    )
    for k in (1, 2, 3, 5, 7, 10, 15, 20, 30, 40, digits.available):
        both = np.vstack([originals, _side_by_side(images(digits, k))]).astype("f")
        trace = {
            "type": "heatmap",
            "z": both,
            "zmin": 0,
            "zmax": 16,
            "colorscale": [[0, "white"], [1, "black"]],
            "showscale": False,
            "hoverinfo": "skip",
        }
        stops.append(
            (
                str(k),
                [trace],
                _("Originals above, rebuilt below. Error: {error:.0%}", error=errors[k]),
            )
        )
    rows, pixels = digits.table.numbers.shape
    hidden: Spec = {
        "xaxis": axis(visible=False, constrain="domain"),
        "yaxis": axis(visible=False, autorange="reversed", scaleanchor="x", constrain="domain"),
    }
    return {
        "images": slider(_("Components"), stops, 3, height=400, **hidden),
        "errors": reconstruction_error(analysis, mark_kept=False),
        "k": ASKED,
        "rows": rows,
        "pixels": pixels,
        "stored": ASKED * (rows + pixels) + pixels,
        "cells": rows * pixels,
        "kept_share": digits.shares[:ASKED].sum(),
    }
