"""One method's picture in the comparison."""

import numpy as np
from plotly.graph_objects import Figure

from pca_engine.embeddings.request import Embedding, Request
from pca_engine.figures import points
from pca_engine.figures.space import scene
from pca_engine.figures.theme import RED, equal_axes, figure, line
from pca_engine.figures.view import View
from pca_engine.language import N_, _, number

METHOD_NAMES = {
    "classical": N_("PCA"),
    "tsne": N_("t-SNE"),
    "umap": N_("UMAP"),
    "robust": N_("Robust PCA"),
    "pcp": N_("Pursuit (L + S)"),
    "sparse": N_("Sparse PCA"),
    "lda": N_("LDA (supervised)"),
}
MOST_POINTS = 5_000


def as_drawn(embedding: Embedding, view: View) -> np.ndarray:
    """PCA's panel is the same way up as the biplot."""
    flips = [
        view.sign(at) if embedding.method == "classical" else 1
        for at in range(embedding.coordinates.shape[1])
    ]
    return embedding.coordinates * np.array(flips, np.float32)


def panel(
    request: Request,
    embedding: Embedding,
    view: View,
    *,
    selected: np.ndarray | None = None,
    distortion: np.ndarray | None = None,
    new: np.ndarray | None = None,
    most: int = MOST_POINTS,
    vector: bool = False,
    height: int = 420,
    legend: bool = True,
) -> Figure:
    analysis, chosen = request.analysis, request.chosen
    colours = points.colouring(analysis, view)
    # Sampled on the same two components for every method, so that panels show the same rows.
    at = points.drawn(list(request.leading.T[:2]), colours, most, chosen)
    if distortion is not None:
        numbers = np.zeros(len(analysis.rows))
        numbers[chosen] = distortion
        colours = points.Colouring(_("Neighbours lost"), numbers=numbers)
    shown = list(as_drawn(embedding, view)[at].T)
    traces = points.point_traces(
        analysis, chosen[at], shown, colours, selected=selected, vector=vector, legend=legend
    )
    traces[0]["marker"] |= {"size": 0.7 * traces[0]["marker"]["size"] + 0.5}
    if distortion is not None:
        traces[0]["marker"] |= {"cmin": 0, "cmax": 1}
    prefix, shares = (
        "LD" if embedding.method == "lda" else "PC",
        embedding.parameters.get("shares", []),
    )
    titles = [f"{prefix}{at + 1} ({number(share, '.1%')})" for at, share in enumerate(shares)]
    titles += [""] * (len(shown) - len(titles))
    key = points.key_layout(None) | {
        "y": 0,
        "yanchor": "bottom",
        "yref": "container",
        "font": {"size": 13},
    }
    if len(shown) == 3:
        return figure(traces, height, scene=scene(titles), legend=key)
    if new is not None:
        marks = {
            "type": traces[0]["type"],
            "mode": "markers",
            "marker": {"symbol": "x", "color": RED, "size": 8},
        }
        traces.append(line(new[:, 0], new[:, 1], name=_("new rows"), **marks))
    layout = equal_axes(*titles)
    if not shares:
        for own in layout.values():
            own |= {"showticklabels": False, "showgrid": False, "zeroline": False}
    return figure(traces, height, legend=key, dragmode="lasso", **layout)
