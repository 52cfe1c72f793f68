"""One user's data and choices. Widgets are derived from this, never the other way round."""

import time
from dataclasses import dataclass, field, fields, replace
from typing import Any

import numpy as np
import streamlit as st
from streamlit.runtime.scriptrunner import get_script_run_ctx

from pca_engine.analysis import Analysis
from pca_engine.analysis.projection import Projection
from pca_engine.cache import RESULTS, Key
from pca_engine.embeddings.jobs import Job
from pca_engine.embeddings.request import LAYOUTS, Embedding, Layout, Request
from pca_engine.export.project import Project
from pca_engine.export.saved import Saved
from pca_engine.figures.view import View
from pca_engine.problems import Message, Notice
from pca_engine.samples import sample_source
from pca_engine.settings import STAGE_OF, Settings
from pca_engine.tables.joining import annotate, with_selections
from pca_engine.tables.reader import read_table
from pca_engine.tables.source import Source
from pca_engine.tables.table import Table

VIEW_OPTIONS = {entry.name for entry in fields(View)}
UNDO_STEPS = 50


@dataclass(frozen=True)
class State:
    """Everything that can be undone."""

    source: Source
    name: str
    sample: str | None = None
    annotations: Source | None = None
    settings: Settings = field(default_factory=Settings)
    view: View = field(default_factory=View)
    selections: dict[str, list[int]] = field(default_factory=dict)
    notices: tuple[Notice, ...] = ()

    @classmethod
    def of_sample(cls, name: str) -> State:
        return cls(sample_source(name), f"{name}.csv", name)

    def changed(self, **options: Any) -> State:
        """Options of the settings and of the view, by their own names."""
        shown = {name: options.pop(name) for name in VIEW_OPTIONS & options.keys()}
        return replace(
            self, settings=self.settings.changed(**options), view=replace(self.view, **shown)
        )

    @property
    def table_key(self) -> tuple[Any, ...]:
        return self.source, self.settings.reading, self.annotations, self.selections, self.notices

    def read(self) -> Table:
        table = read_table(self.source, self.settings.reading)
        if self.annotations:
            table = annotate(table, read_table(self.annotations))
        table = with_selections(table, self.selections)
        return replace(table, notices=(*self.notices, *table.notices)) if self.notices else table


class Workspace:
    def __init__(self, owner: str) -> None:
        self.owner, self.last_seen = owner, time.monotonic()
        self.language, self.page = "en", ""
        self.drawn_on: dict[str, str] = {}  # each control's last page
        self.state = State.of_sample("iris")
        self.history: list[State] = []
        self.candidate: State | None = None  # a file that is not yet known to be usable
        self.saved: Saved | None = None  # an opened analysis that awaits its file or a decision
        self.new_rows: Source | None = None
        self.selected = np.empty(0, int)  # rows of the table
        self.choices: dict[str, Any] = {}  # of controls that are neither settings nor view
        self.jobs: dict[Key, Job] = {}
        self.problem: Message | None = None  # from a callback, to be shown once
        self.cancelled: str | None = None  # the step that the user stopped
        self._table: tuple[Any, Table] | None = None
        self._analysis: Analysis | None = None

    @property
    def view(self) -> View:
        return self.state.view

    @property
    def table(self) -> Table:
        """Held here as well as in the cache, which may drop it while it is in use."""
        state, held = self.state, self._table
        if held is None or held[0] != state.table_key:
            held = self._table = state.table_key, state.read()
        return held[1]

    @property
    def analysis(self) -> Analysis:
        table, settings, held = self.table, self.state.settings, self._analysis
        if held is None or held.table is not table or held.settings != settings:
            held = self._analysis = Analysis(table, settings)
        return held

    @property
    def new(self) -> Projection | None:
        if not (source := self.new_rows):
            return None
        analysis = self.analysis
        return analysis.derived(("new rows", source.digest), lambda: analysis.project(source))

    def get(self, name: str) -> Any:
        if name in STAGE_OF:
            return self.state.settings.get(name)
        return getattr(self.view, name) if name in VIEW_OPTIONS else self.choices.get(name)

    def change(self, **options: Any) -> None:
        for name in options.keys() - STAGE_OF.keys() - VIEW_OPTIONS:
            self.choices[name] = options.pop(name)
        if options:
            self.move_to(self.state.changed(**options))

    def move_to(self, state: State) -> None:
        if state.settings.reading != self.state.settings.reading:
            self.selected = self.selected[:0]
        if replace(state, view=self.view) != self.state:
            self.history = [*self.history, self.state][-UNDO_STEPS:]
        self.state, self.cancelled = state, None

    def undo(self) -> None:
        if self.history:
            earlier = self.history
            self.move_to(earlier.pop())
            self.history = earlier

    def open(self, state: State, table: Table | None = None) -> None:
        """Another file: whatever named the old one's rows or columns goes."""
        self.state, self.history, self.candidate = state, [], None
        self.new_rows, self.cancelled, self.selected = None, None, self.selected[:0]
        self._table, self._analysis = (state.table_key, table) if table else None, None
        self.jobs = {}

    def fresh(self, state: State) -> State:
        """A new file's state, with the choices that hold for any table."""
        return state.changed(**{name: self.get(name) for name in ("convention", "width", "height")})

    def digests(self) -> list[str]:
        states = [self.state, *([self.candidate] if self.candidate else [])]
        sources = [
            self.new_rows,
            *(s for state in states for s in (state.source, state.annotations)),
        ]
        return [source.digest for source in sources if source]

    def result(self, key: Key) -> Any:
        """Of a job: this user's own, or anyone's that is still cached."""
        job = self.jobs.get(key)
        return RESULTS.peek(key) if job is None or job.result is None else job.result

    def embedding(self, request: Request, method: Layout) -> Embedding | None:
        found = self.result(request.key(method))
        return found and replace(found, notices=request.notices(method))

    def project(self) -> Project:
        state, analysis = self.state, self.analysis
        found = (self.embedding(Request(analysis), method) for method in LAYOUTS)
        return Project(
            analysis,
            state.view,
            state.name,
            state.source,
            self.new,
            tuple(filter(None, found)),
            state.selections,
            state.annotations is not None,
        )


OPEN: dict[str, Workspace] = {}  # by session
UPLOADED: dict[str, float] = {}  # digest → when it last arrived


def workspace() -> Workspace:
    if "workspace" not in st.session_state:
        context = get_script_run_ctx()
        assert context
        st.session_state.workspace = OPEN[context.session_id] = Workspace(context.session_id)
    return st.session_state.workspace
