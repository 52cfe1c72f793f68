"""Eigenvalues as pictures."""

import numpy as np
from plotly.graph_objects import Figure

from pca_engine.analysis import Analysis
from pca_engine.figures.theme import BLUE, FAINT, GREY, ORANGE, Spec, axis, figure, line, rule
from pca_engine.language import _, number

SHOWN = 30


def _components(count: int) -> Spec:
    return axis(
        _("Component"), showgrid=False, zeroline=False, **({"dtick": 1} if count <= 20 else {})
    )


def scree(analysis: Analysis, height: int = 400, limits: bool = True) -> Figure:
    values = analysis.fit.eigenvalues[: max(SHOWN, analysis.kept + 5)]
    steps = np.arange(1, len(values) + 1)
    bars = {
        "type": "bar",
        "x": steps,
        "y": values,
        "marker": {"color": [BLUE if step <= analysis.kept else FAINT for step in steps]},
        "customdata": analysis.shares[: len(values)],
        "hovertemplate": "%{y:.4g} (%{customdata:.1%})<extra></extra>",
        "showlegend": False,
    }
    traces = [bars]
    if limits and analysis.method == "classical":
        parallel = analysis.parallel
        traces.append(line(steps, parallel.limits[: len(steps)], _("noise limit"), ORANGE, "dash"))
        if analysis.cleaned.gaps is not None:
            traces.append(
                line(steps, parallel.observed[: len(steps)], _("without the filled values"), GREY)
            )
        if analysis.rules["kaiser"].components is not None:
            mean = analysis.fit.total_variance / len(analysis.variables)
            traces.append(
                line([0.5, len(steps) + 0.5], [mean, mean], _("Kaiser's rule"), GREY, "dot")
            )
    across = _components(len(steps))
    if len(steps) <= 14:  # under the bars, where no line crosses them
        spec = ".1%" if len(steps) <= 7 else ".0%"
        shares = [
            f"{n}<br>{number(share, spec)}"
            for n, share in zip(steps, analysis.shares, strict=False)
        ]
        across |= {
            "tickvals": steps,
            "ticktext": shares,
            "tickangle": 0,
            "tickfont": {"size": 12 if len(steps) > 7 else 14},
        }
    return figure(traces, height, xaxis=across, yaxis=axis(_("Eigenvalue")))


def cumulative(analysis: Analysis, height: int = 400) -> Figure:
    reached = np.cumsum(analysis.shares)[
        : max(SHOWN, (analysis.rules["cumulative"].components or 0) + 5)
    ]
    mode = "lines+markers" if len(reached) <= 40 else "lines"
    curve = line(
        np.arange(1, len(reached) + 1),
        reached,
        mode=mode,
        hovertemplate="%{x}: %{y:.1%}<extra></extra>",
    )
    return figure(
        [curve],
        height,
        shapes=[rule(analysis.settings.retention.threshold)],
        xaxis=_components(len(reached)),
        yaxis=axis(_("Cumulative share of variance"), tickformat=".0%", range=[0, 1.04]),
    )


def reconstruction_error(analysis: Analysis, mark_kept: bool = True) -> Figure:
    errors = analysis.reconstruction_errors()
    curve = line(
        np.arange(len(errors)), errors, mode="lines+markers" if len(errors) <= 40 else "lines"
    )
    return figure(
        [curve],
        340,
        shapes=[rule(analysis.kept, "x")] if mark_kept else [],
        xaxis=axis(_("Components kept"), **({"dtick": 1} if len(errors) <= 20 else {})),
        yaxis=axis("‖Z − Ẑ‖ / ‖Z‖", tickformat=".0%"),
    )
