"""Seeded tables that each show one thing. Columns by name; a `group` column holds text."""

from typing import Any

import numpy as np

Example = dict[str, Any]
CLOUD_MEAN = np.array([0.0, 5, 2])
CLOUD_COVARIANCE = np.array([[25.0, -1, 7], [-1, 4, -4], [7, -4, 10]])


def _named(values: np.ndarray) -> Example:
    return {f"x{at + 1}": column for at, column in enumerate(values.T)}


def white(rows: int, columns: int, seed: int) -> np.ndarray:
    """Normal draws whose sample mean is exactly 0 and whose sample covariance is exactly I."""
    draws = np.random.default_rng(seed).normal(size=(rows, columns))
    draws -= draws.mean(axis=0)
    return draws @ np.linalg.inv(np.linalg.cholesky(np.cov(draws.T))).T


def _turned(values: np.ndarray, seed: int) -> np.ndarray:
    size = values.shape[1]
    return values @ np.linalg.qr(np.random.default_rng(seed).normal(size=(size, size)))[0]


def correlated_pair(correlation: float, rows: int = 120) -> Example:
    return _named(white(rows, 2, 1) @ np.linalg.cholesky([[1, correlation], [correlation, 1]]).T)


def cloud() -> Example:
    return _named(CLOUD_MEAN + white(400, 3, 2) @ np.linalg.cholesky(CLOUD_COVARIANCE).T)


def pancake() -> Example:
    return _named(_turned(white(300, 3, 3) * [3, 2, 0.2], 5))


def hidden_shape() -> Example:
    """A face, tilted so that no pair of the original axes shows it well."""
    random = np.random.default_rng(4)
    outline, smile = np.linspace(0, 2 * np.pi, 260), np.linspace(1.2 * np.pi, 1.8 * np.pi, 80)
    eyes = np.repeat([[-1.5, 0.9], [1.5, 0.9]], 30, axis=0) + random.normal(0, 0.1, (60, 2))
    face = np.vstack(
        [
            np.c_[4 * np.cos(outline), 2.8 * np.sin(outline)],
            np.c_[2.6 * np.cos(smile), 1.8 * np.sin(smile)],
            eyes,
        ]
    )
    depth = random.uniform(-2, 2, len(face))
    depth -= (
        np.c_[np.ones(len(face)), face] @ np.linalg.lstsq(np.c_[np.ones(len(face)), face], depth)[0]
    )
    return _named(np.c_[face, depth] @ np.array([[2, -1, 2], [2, 2, -1], [-1, 2, 2]]) / 3)


def buried_signal() -> Example:
    """Three groups on a plane, spread over ten variables, under noise."""
    random = np.random.default_rng(5)
    group = np.arange(300) % 3
    angle = 2 * np.pi * group / 3
    plane = 3.5 * np.c_[np.cos(angle), np.sin(angle)] + random.normal(0, 0.6, (300, 2))
    ways = np.linspace(0, np.pi, 10, endpoint=False)
    values = plane @ np.array([np.cos(ways), np.sin(ways)]) / np.sqrt(5)
    return _named(values + random.normal(size=(300, 10))) | {"group": np.array(list("ABC"))[group]}


def noise() -> Example:
    return _named(np.random.default_rng(6).normal(size=(100, 10)))


def exam_marks() -> Example:
    """Five subjects, then their sum and their average."""
    random = np.random.default_rng(7)
    ability, leaning = random.normal(size=(2, 80, 1))
    marks = (
        6 + 1.1 * ability + leaning * [0.9, 0.8, 0.7, -0.9, -0.9] + random.normal(0, 0.5, (80, 5))
    )
    marks = marks.clip(0, 10).round(1)
    subjects = dict(
        zip(("maths", "physics", "chemistry", "history", "literature"), marks.T, strict=True)
    )
    return subjects | {"sum": marks.sum(axis=1), "average": marks.mean(axis=1)}


def swiss_roll() -> Example:
    random = np.random.default_rng(8)
    along = np.sqrt(np.sort(random.uniform(1.5**2, 4.5**2, 1_500))) * np.pi
    values = np.c_[along * np.cos(along), random.uniform(0, 25, 1_500), along * np.sin(along)]
    return _named(values) | {"group": np.repeat(list("ABCDEF"), 250)}


def thin_classes() -> Example:
    """Two long groups side by side: what tells them apart has little variance."""
    group = np.arange(200) % 2
    values = white(200, 2, 9) * [3, 0.25] + np.c_[0 * group, 1.3 * group]
    turn = np.array([[0.8, 0.6], [-0.6, 0.8]])
    return _named(values @ turn) | {"group": np.array(list("AB"))[group]}


def as_csv(example: Example) -> bytes:
    cells = [
        [v if isinstance(v, str) else f"{v:.10g}" for v in c.tolist()] for c in example.values()
    ]
    return "\n".join(",".join(row) for row in (example, *zip(*cells, strict=True))).encode()
