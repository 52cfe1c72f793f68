"""The address holds what is on screen: sample, settings, view and language. Never an upload."""

import json
from dataclasses import asdict, fields
from typing import Any, Literal, get_origin

import streamlit as st

from pca_engine.figures.view import View
from pca_engine.language import LANGUAGES
from pca_engine.problems import UserError
from pca_engine.records import without_none
from pca_engine.settings import DEFAULTS
from pca_workbench.workspace import State, Workspace

_RECORDS: list[Any] = [View, *(type(stage) for stage in vars(DEFAULTS).values())]
_HINTS = {entry.name: without_none(entry.type) for kind in _RECORDS for entry in fields(kind)}
LINKED_CHOICES = ("lesson", "on")


def _parsed(name: str, text: str) -> Any:
    if _HINTS[name] is str or get_origin(_HINTS[name]) is Literal:
        return text
    try:
        return json.loads(text)
    except ValueError, RecursionError:
        return text


def follow_link(space: Workspace) -> None:
    given = st.query_params.to_dict()
    wanted = (given.get("lang"), (st.context.locale or "")[:2], "en")
    space.language = next(language for language in wanted if language in LANGUAGES)
    space.choices |= {name: given[name] for name in LINKED_CHOICES if name in given}
    try:
        space.open(State.of_sample(given.get("sample", "iris")))
        space.change(
            **{name: _parsed(name, text) for name, text in given.items() if name in _HINTS}
        )
    except UserError as error:
        space.problem = error.message


def update_link(space: Workspace) -> None:
    state, link = space.state, {"lang": space.language}
    if state.sample and not state.annotations:
        plain = View()
        shown = {name: v for name, v in vars(state.view).items() if v != getattr(plain, name)}
        options = state.settings.differences() | shown
        link = {"sample": state.sample} | link
        for name, value in options.items():
            link[name] = (
                value
                if isinstance(value, str)
                else json.dumps(value, separators=(",", ":"), default=asdict)
            )
    link |= {name: space.choices[name] for name in LINKED_CHOICES if space.choices.get(name)}
    if link != st.query_params.to_dict():
        st.query_params.from_dict(link)
