"""Step by step. The code that is shown is the code that is run."""

from typing import Any

import numpy as np
import pandas as pd

from pca_engine.analysis import Analysis
from pca_engine.figures.theme import equal_axes, figure
from pca_engine.language import _
from pca_engine.lessons.parts import Code, Parts, Sheet, corner, dots

STEPS = {
    "standardise": """import numpy as np

n = len(X)
Z = (X - X.mean(axis=0)) / X.std(axis=0, ddof=1)""",
    "covariance": "S = Z.T @ Z / (n - 1)",
    "eigenpairs": "values, vectors = np.linalg.eigh(S)",
    "sort": """order = np.argsort(values)[::-1]
lam = values[order]
A = vectors[:, order]""",
    "project": "Y = Z @ A",
    "svd": """U, s, Vt = np.linalg.svd(Z, full_matrices=False)
lam_svd = s**2 / (n - 1)""",
    "check": """from sklearn.decomposition import PCA

pca = PCA().fit(Z)
lam_sklearn = pca.explained_variance_""",
}
SHOWN_ROWS = 5


def run_steps(values: np.ndarray) -> dict[str, Any]:
    found: dict[str, Any] = {"X": values}
    for source in STEPS.values():
        exec(source, found)
    return found


def build(analysis: Analysis, _entered: str) -> Parts:
    small, note = corner(analysis, 5, scale="standard", convention="r")
    found, names, rank = (
        run_steps(small.z.values),
        list(small.variables),
        len(small.fit.eigenvalues),
    )
    components = [f"PC{at + 1}" for at in range(len(names))]
    rows, first_rows = small.labels(small.rows[:SHOWN_ROWS]), _("first rows")

    def sheet(values: np.ndarray, index: list[str], columns: list[str], caption: str) -> Sheet:
        return Sheet(pd.DataFrame(np.array(values), index, columns), caption)

    unsorted = [str(at + 1) for at in range(len(names))]
    routes = np.array(
        [small.fit.eigenvalues, *(found[name][:rank] for name in ("lam", "lam_svd", "lam_sklearn"))]
    )
    agreement = np.sum(found["A"][:, :rank] * found["pca"].components_[:rank].T, axis=0)
    scores = found["Y"][:: 1 + len(small.rows) // 1_000, :2]
    return {f"{name}_code": Code(source) for name, source in STEPS.items()} | {
        "corner": note,
        "X": sheet(found["X"][:SHOWN_ROWS], rows, names, f"X ({first_rows})"),
        "Z": sheet(found["Z"][:SHOWN_ROWS], rows, names, f"Z ({first_rows})"),
        "S": sheet(found["S"], names, names, "S"),
        "unsorted": sheet(
            np.vstack([found["values"], found["vectors"]]),
            ["values", *names],
            unsorted,
            "values, vectors",
        ),
        "sorted": sheet(
            np.vstack([found["lam"], found["A"]]), ["lam", *names], components, "lam, A"
        ),
        "Y": sheet(found["Y"][:SHOWN_ROWS], rows, components, f"Y ({first_rows})"),
        "map": figure([dots(scores)], 340, **equal_axes("Y[:, 0]", "Y[:, 1]")),
        "singular": sheet(
            np.vstack([found["s"][:rank], routes[2]]), ["s", "lam_svd"], components[:rank], ""
        ),
        "routes": sheet(
            routes,
            ["PCA Workbench", "lam", "lam_svd", "lam_sklearn"],
            components[:rank],
            _("Eigenvalues"),
        ),
        "difference": float(np.ptp(routes, axis=0).max()),
        "flips": int(np.sum(agreement < 0)),
        "p": len(names),
        "total": float(found["lam"].sum()),
    }
