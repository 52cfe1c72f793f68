"""PCA beside t-SNE, UMAP and other methods: scored, and linked by the lasso."""

import streamlit as st

from pca_engine.embeddings.jobs import QUEUE, placement_key
from pca_engine.embeddings.quality import quality
from pca_engine.embeddings.request import LAYOUTS, Embedding, Layout, Request
from pca_engine.export.results import scoreboard, scored_grouping
from pca_engine.figures import panels
from pca_engine.figures.points import sample_note
from pca_engine.language import _
from pca_engine.problems import Message
from pca_workbench import comparing, controls, display, looks
from pca_workbench.method_controls import layout_options, method_options
from pca_workbench.selecting import selection_panel
from pca_workbench.workspace import workspace

space = workspace()
analysis = space.analysis
request, board = Request(analysis), comparing.Board(space.view)
titles = controls.translated(panels.METHOD_NAMES)
SWEEP = (5, 15, 40, 100)


def settings() -> None:
    layout_options()
    method_options(methods)
    st.caption(_("Every argument that differs from the library's default:"))
    st.code(
        "\n".join(f"{name}: {request.parameters(name)}" for name in LAYOUTS), None, wrap_lines=True
    )


def small_multiples(name: str, runs: list[tuple[str, Request, Layout]]) -> None:
    if st.button(_("Run"), f"run-{name}"):
        for _title, own, method in runs:
            comparing.start(own, method)
    for at, (place, (title, own, method)) in enumerate(
        zip(st.columns(len(runs)), runs, strict=True)
    ):
        with place:
            st.markdown(f"**{title}**")
            board.panel(own, method, f"{name}_{at + 1}", most=1_500, height=300, legend=False)


def sweep() -> None:
    options = {"perplexity": _("Perplexity (t-SNE)"), "neighbours": _("Neighbours (UMAP)")}
    varied = controls.segments("sweep_of", _("Believe only what survives a change of"), options)
    method: Layout = "tsne" if varied == "perplexity" else "umap"
    requests = [Request(analysis.changed(**{varied: value})) for value in SWEEP]
    distinct = {getattr(own.settings, varied): own for own in requests}
    small_multiples(
        "sweep",
        [
            (_("{name:plain}: {value:g}", name=options[varied], value=value), own, method)
            for value, own in distinct.items()
        ],
    )


def control_run() -> None:
    st.caption(
        _(
            "Each column is shuffled by itself, which destroys every relation. Any pattern here "
            "is made by the method."
        )
    )
    small_multiples(
        "shuffled", [(titles[name], Request(analysis, shuffled=True), name) for name in LAYOUTS]
    )


def sparse_cells() -> None:
    display.table(
        analysis.changed(method="pcp").sparse_cells,
        _("Cells that pursuit put in S, the largest first"),
    )


def guide() -> None:
    display.bullets(
        [
            Message("PCA: first, always. Its axes have a meaning, and its distances are honest."),
            Message(
                "t-SNE: to see which rows are neighbours. Sizes of clusters and the gaps between "
                "them mean nothing."
            ),
            Message("UMAP: as t-SNE, but faster on many rows, and it can place new ones."),
            Message("Robust PCA: when a few whole rows are wrong."),
            Message("Pursuit: when scattered cells are wrong."),
            Message("Sparse PCA: when each component should rest on a few variables."),
            Message(
                "LDA: when you know the groups and want what separates them. Trust its held-out "
                "accuracy, not its picture."
            ),
        ]
    )


def draw(method: str) -> Embedding | None:
    look = {}
    if by_distortion and graph_ready and (found := board.found(request, method)):
        look["distortion"] = 1 - quality(request, found).kept_neighbours
    new = space.new if method == "umap" and space.embedding(request, "umap") else None
    if new and (places := space.result(placement_key(request, new.prepared))) is not None:
        look["new"] = places
    found = board.panel(request, method, method, linked=True, **look)
    if new and "new" not in look:
        if st.button(_("Place the new rows")):
            comparing.remember(QUEUE.submit_placement(request, new.prepared, space.owner))
        board.follow(placement_key(request, new.prepared))
    return found


if restored := space.choices.pop("restored_layouts", ()):
    comparing.start(request, *restored)
graph_ready = space.result(request.key("graph")) is not None
first, second, third = st.columns([5, 2, 2], vertical_alignment="bottom")
with first:
    chosen = space.choices.get("methods", ["classical", *LAYOUTS])
    methods = controls.some_of(
        "methods", _("Methods"), list(titles), chosen, format_func=titles.get
    )
with second:
    looks.colour()
tasks = ["graph", *(method for method in methods if method in LAYOUTS)]
third.button(
    _("Compare"),
    "compare",
    type="primary",
    on_click=comparing.start,
    args=(request, *tasks),
    width="stretch",
)
verdict = st.container()
by_distortion = bool(space.get("distortion"))
shown: list[Embedding] = []
for start in range(0, len(methods), 3):
    for place, method in zip(st.columns(min(len(methods), 3)), methods[start:], strict=False):
        with place, display.explained():
            st.markdown(f"**{titles[method]}**")
            shown += filter(None, [draw(method)])
display.note(*sample_note(len(request.chosen), panels.MOST_POINTS))
selection_panel()

with st.container():
    if graph_ready and shown:
        scores, sentence = scoreboard(request, shown, scored_grouping(analysis, space.view))
        with verdict:
            display.lead(sentence)
        display.table(scores, _("Scoreboard"))
        seconds = request.graph().seconds
        display.note(
            Message(
                "For every score, 1 is best. The neighbour graph that t-SNE and UMAP share took "
                "another {seconds:.2f} s.",
                seconds=seconds,
            )
        )
        controls.bound(
            st.toggle,
            "distortion",
            _("Colour each point by the share of its neighbours that it lost"),
            value=by_distortion,
        )
    elif not set(methods) & set(LAYOUTS):
        board.follow(request.key("graph"))

display.fold(_("Settings"), settings)
if "pcp" in methods:
    display.fold(_("Which cells are in S"), sparse_cells)
display.fold(_("Sweep"), sweep)
display.fold(_("What no structure looks like"), control_run)
display.fold(_("When to use which method"), guide)
board.wait()
