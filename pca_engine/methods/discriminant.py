"""Linear discriminant analysis: the directions that best separate known groups."""

import numpy as np

from pca_engine.language import N_
from pca_engine.methods.fit import Fit
from pca_engine.numerics.scaled import Scaled
from pca_engine.numerics.signs import oriented
from pca_engine.problems import Notice, UserError
from pca_engine.progress import report

FOLDS = 5
MOST_GROUPS = 100


def discriminant(z: Scaled, classical: Fit, codes: np.ndarray, name: str) -> Fit:
    """Rows without a group are placed but not learnt from."""
    known = codes >= 0
    classes = np.unique(codes[known], return_inverse=True)[1]
    sizes = np.bincount(classes)
    if not 2 <= len(sizes) <= MOST_GROUPS or len(classes) < len(sizes) + FOLDS:
        raise UserError(
            "LDA needs 2 to {most} groups with several rows each; {name} has {groups} groups in "
            "{rows} rows. Choose another grouping.",
            most=MOST_GROUPS,
            name=name,
            groups=len(sizes),
            rows=len(classes),
        )
    basis = classical.vectors / np.sqrt(classical.eigenvalues[: classical.vectors.shape[1]])
    if 2 * basis.shape[1] > len(classes):
        basis = classical.vectors  # whitening would put every row equally far from every other
    points = z.times(basis)[known]
    weights = np.ones(len(points)) if z.weights is None else z.weights[known]
    ratios, directions, _ = _learn(points, classes, weights)
    vectors = basis @ directions
    accuracy = _cross_validated(points, classes, weights)
    notice = Notice(
        "LDA is supervised: it was told the groups in {name}, so it separates them by design. "
        "On held-out rows it names the right group {accuracy:.1%} of the time; always naming "
        "the largest group gives {chance:.1%}.",
        name=name,
        accuracy=accuracy,
        chance=float(sizes.max() / sizes.sum()),
    )
    vectors = oriented(vectors / np.linalg.norm(vectors, axis=0))
    details = {"accuracy": accuracy}
    return Fit(ratios, vectors, float(ratios.sum()), details=details, notices=(notice,))


def _learn(
    points: np.ndarray, classes: np.ndarray, weights: np.ndarray
) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
    """Between-to-within ratios, directions of unit variance within groups, and group means."""
    sizes = np.bincount(classes, weights)
    sums = np.array([weights[classes == at] @ points[classes == at] for at in range(len(sizes))])
    means = sums / np.maximum(sizes, 1e-300)[:, None]
    centred = (points - means[classes]) * np.sqrt(weights[:, None])
    within, axes = np.linalg.eigh(centred.T @ centred / (sizes.sum() - np.count_nonzero(sizes)))
    # With few rows for each dimension the estimate is singular or unstable, so it is shrunk.
    ridge = 0.5 if 2 * points.shape[1] > len(points) else 1e-12
    whiten = axes / np.sqrt(np.maximum(within, 0) + ridge * max(within.mean(), 1e-12))
    spread = (means - sizes @ means / sizes.sum()) * np.sqrt(sizes / sizes.sum())[:, None]
    _, singular, turn = np.linalg.svd(spread @ whiten, full_matrices=False)
    rank = max(min(len(sizes) - 1, int(np.sum(singular > 1e-9 * singular[0]))), 1)
    return singular[:rank] ** 2, whiten @ turn[:rank].T, means


def _cross_validated(points: np.ndarray, classes: np.ndarray, weights: np.ndarray) -> float:
    shuffled = np.random.default_rng(0).permutation(len(classes))
    fold = np.empty(len(classes), int)
    fold[shuffled[np.argsort(classes[shuffled], kind="stable")]] = np.arange(len(fold)) % FOLDS
    right = 0.0
    for at in range(FOLDS):
        report(N_("Cross-validating"), at / FOLDS)
        held = fold == at
        _, directions, means = _learn(points[~held], classes[~held], weights[~held])
        centres, prior = means @ directions, np.bincount(classes[~held], weights[~held])
        merit = points[held] @ directions @ centres.T - np.sum(centres**2, axis=1) / 2
        guess = np.argmax(merit + np.log(np.maximum(prior, 1e-300)), axis=1)
        right += weights[held] @ (guess == classes[held])
    return float(right / weights.sum())
