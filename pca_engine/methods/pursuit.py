"""Principal component pursuit (Candès, Li, Ma and Wright, 2011): Z = low rank + sparse."""

import numpy as np

from pca_engine.language import N_
from pca_engine.methods.fit import Fit
from pca_engine.numerics.decomposition import decompose
from pca_engine.numerics.scaled import Scaled
from pca_engine.problems import Notice, UserError
from pca_engine.progress import report

MOST_CELLS = 20_000_000
MOST_SHORT_SIDE = 1_500
TOLERANCE = 1e-7
NOTABLE = 1.0  # a cell of S is reported from this many deviations of its column


def split(matrix: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """Minimises ‖L‖* + ‖S‖₁/√max(n, p) by the inexact augmented Lagrangian method."""
    if matrix.shape[0] < matrix.shape[1]:
        low, sparse = split(matrix.T)
        return low.T, sparse.T
    penalty, size = 1 / np.sqrt(len(matrix)), np.linalg.norm(matrix)
    largest = np.sqrt(np.linalg.eigvalsh(matrix.T @ matrix)[-1])
    step, growth = largest / 1.25, 1.3
    dual = matrix / max(largest, np.abs(matrix).max() / penalty) * step
    low = np.zeros_like(matrix)
    for _ in range(200):
        work = matrix - low + dual
        inside = np.clip(work, -penalty * step, penalty * step)
        sparse = work - inside
        work = low + inside
        squares, vectors = np.linalg.eigh(work.T @ work)
        kept = squares > max(step**2, 1e-14 * squares[-1])
        basis = vectors[:, kept]
        low = (work @ basis * (1 - step / np.sqrt(squares[kept]))) @ basis.T
        error = float(np.linalg.norm(matrix - low - sparse) / size)
        if error < TOLERANCE:
            break
        report(N_("Separating the sparse part"), np.log(min(error, 1)) / np.log(TOLERANCE))
        dual, step = (work - low) / growth, step / growth
    return low, sparse


def pursuit(z: Scaled) -> Fit:
    rows, columns = z.shape
    if rows * columns > MOST_CELLS or min(rows, columns) > MOST_SHORT_SIDE:
        raise UserError(
            "Pursuit handles up to {cells} cells, with at most {side} rows or columns on the "
            "shorter side. Keep fewer variables, or use robust PCA.",
            cells=MOST_CELLS,
            side=MOST_SHORT_SIDE,
        )
    low, sparse = split(z.rows())
    part = Scaled.of(low, weights=z.weights)
    if not part.variances.any():
        raise UserError("Pursuit found no low-rank part in this table. Use classical PCA.")
    eigenvalues, vectors = decompose(part, leading=min(rows, columns))
    rank = int(np.sum(eigenvalues > 1e-10 * eigenvalues[0]))
    notable = np.abs(sparse) > NOTABLE * np.sqrt(z.variances)
    notice = Notice(
        "Pursuit found a part of rank {rank}; cells more than one deviation from it: {cells}.",
        rank=rank,
        cells=int(notable.sum()),
    )
    return Fit(
        eigenvalues[:rank],
        vectors[:, :rank],
        float(part.variances.sum()),
        part.center,
        part.times(vectors[:, :rank]),
        {"sparse": sparse, "notable": notable},
        (notice,),
    )
