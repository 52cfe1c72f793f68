"""One look for every figure, and the one place where users' text is made safe for Plotly."""

from typing import Any

import plotly.graph_objects as go

from pca_engine.language import number_marks

Spec = dict[str, Any]

# Okabe and Ito's colours, then Paul Tol's: told apart with any common colour blindness.
PALETTE = (
    *("#0072B2", "#E69F00", "#009E73", "#CC79A7", "#56B4E9", "#D55E00"),
    *("#7B68C8", "#999933", "#A0522D", "#44AA99", "#AA4499", "#D9C21E"),
)
BLUE, ORANGE, GREEN, RED = PALETTE[0], PALETTE[1], PALETTE[2], PALETTE[5]
# Mid-tones and transparency read on light and dark pages alike.
GREY, FAINT = "#808891", "rgba(128,136,145,0.22)"
DIVERGING = [[0, "#2F7BC0"], [0.5, "#F1F1F1"], [1, "#D6542B"]]
FONT_SIZE = 15
TOOLBAR = {"displaylogo": False, "showSendToCloud": False, "responsive": True}
# Dark on white whatever the page's theme, for reports and downloads.
PAPER = {
    "paper_bgcolor": "white",
    "plot_bgcolor": "white",
    "font": {"size": FONT_SIZE, "color": "#222", "family": "Helvetica, Arial, sans-serif"},
}
_ENTITIES = {ord(character): f"&#{ord(character)};" for character in "&<>%$"}
_AXIS = {
    "automargin": True,
    "gridcolor": "rgba(128,136,145,0.13)",
    "zerolinecolor": "rgba(128,136,145,0.5)",
    "tickfont": {"size": FONT_SIZE - 1},
}


def literal(text: str, longest: int = 60) -> str:
    """Plotly reads tags, %{…} and $…$; as character references they stay text."""
    return (text if len(text) <= longest else text[: longest - 1] + "…").translate(_ENTITIES)


def axis(title: str = "", **options: Any) -> Spec:
    return {**_AXIS, "title": {"text": title, "font": {"size": FONT_SIZE + 1}}, **options}


def named_axis(names: Any, **options: Any) -> Spec:
    """Ticks at 0, 1, 2… that carry names, which Plotly would merge or take for numbers."""
    step = 1 + len(names) // 45
    ticks: Spec = {
        "tickvals": list(range(0, len(names), step)),
        "ticktext": [literal(n, 28) for n in names[::step]],
    }
    return axis(showgrid=False, zeroline=False, **ticks, **options)


def equal_axes(x: str, y: str) -> Spec:
    return {"xaxis": axis(x, showgrid=True), "yaxis": axis(y, scaleanchor="x", scaleratio=1)}


def line(
    x: Any, y: Any, name: str = "", colour: str = BLUE, dash: str = "solid", **more: Any
) -> Spec:
    style = {
        "line": {"color": colour, "dash": dash, "width": 2.5},
        "marker": {"color": colour, "size": 8},
    }
    return {
        "type": "scatter",
        "mode": "lines",
        "x": x,
        "y": y,
        "name": name,
        "showlegend": bool(name),
        **style,
        **more,
    }


def rule(value: float, across: str = "y", number: str = "") -> Spec:
    """A dashed line at a limit, right across the plot."""
    other = "x" if across == "y" else "y"
    ends = {f"{across}0": value, f"{across}1": value, f"{other}0": 0, f"{other}1": 1}
    references = {f"{across}ref": across + number, f"{other}ref": f"{other} domain"}
    return {
        "type": "line",
        "line": {"color": RED, "dash": "dash", "width": 1.5},
        **ends,
        **references,
    }


def figure(traces: list[Spec], height: int = 420, frames: Any = None, **layout: Any) -> go.Figure:
    """Plotly's validation takes longer than the analysis; the tests run it instead."""
    legend = {
        "orientation": "h",
        "x": 0,
        "y": 1.0,
        "yanchor": "bottom",
        "font": {"size": FONT_SIZE},
    }
    full = {
        "template": {"layout": {"hovermode": "closest"}},
        "height": height,
        "margin": {"l": 10, "r": 30, "t": 30, "b": 10},
        "modebar": {
            "orientation": "v",
            "color": GREY,
            "activecolor": BLUE,
            "bgcolor": "rgba(0,0,0,0)",
        },
        "font": {"size": FONT_SIZE},
        "separators": "".join(number_marks()),
        "xaxis": axis(),
        "yaxis": axis(),
        **layout,
        "legend": legend | layout.get("legend", {}),
    }
    return go.Figure({"data": traces, "layout": full, "frames": frames or []}, _validate=False)


def on_paper(chart: go.Figure, title: str = "") -> go.Figure:
    spec = chart.to_plotly_json()
    spec["layout"] |= PAPER
    if title:
        place = {"x": 0.01, "y": 0.98, "yanchor": "top"}
        spec["layout"]["title"] = {"text": literal(title, 200), **place}
        spec["layout"]["margin"] = {**spec["layout"]["margin"], "t": 80}
    return go.Figure(spec, _validate=False)
