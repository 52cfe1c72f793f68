"""Varimax and promax of the kept loadings."""

from dataclasses import dataclass

import numpy as np

from pca_engine.numerics.signs import rule_signs
from pca_engine.settings import Rotation

PROMAX_POWER = 4


@dataclass(frozen=True)
class Rotated:
    loadings: np.ndarray  # for promax, the pattern
    turn: np.ndarray  # loadings = unrotated loadings @ turn
    correlations: np.ndarray  # between the rotated components
    variances: np.ndarray


def rotate(loadings: np.ndarray, rotation: Rotation) -> Rotated:
    turn = varimax(loadings)
    if rotation == "promax" and loadings.shape[1] > 1:
        simple = loadings @ turn
        target = simple * np.abs(simple) ** (PROMAX_POWER - 1)
        lean = np.linalg.lstsq(simple, target)[0]
        turn = turn @ (lean * np.linalg.norm(np.linalg.inv(lean), axis=1))
    pattern, inverse = loadings @ turn, np.linalg.inv(turn)
    variances = np.diag(inverse @ inverse.T @ pattern.T @ pattern)
    order = np.argsort(-variances, kind="stable")
    turn = turn[:, order] * rule_signs(pattern[:, order])
    inverse = np.linalg.inv(turn)
    return Rotated(loadings @ turn, turn, inverse @ inverse.T, variances[order])


def varimax(loadings: np.ndarray) -> np.ndarray:
    """With Kaiser's normalisation, iterated until the turn itself stops moving."""
    lengths = np.linalg.norm(loadings, axis=1, keepdims=True)
    unit = loadings / np.where(lengths > 0, lengths, 1)
    turn = np.eye(loadings.shape[1])
    for _ in range(2_000):
        turned = unit @ turn
        squared = turned * turned
        gradient = unit.T @ (turned * (squared - squared.mean(axis=0)))
        # The added term damps the two-cycle that the plain iteration can fall into.
        left, _, right = np.linalg.svd(gradient + 0.1 * np.linalg.norm(gradient, 2) * turn)
        turn, before = left @ right, turn
        if np.abs(turn - before).max() < 1e-10:
            break
    return turn
