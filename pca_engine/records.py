"""Frozen dataclasses that check their own fields, whether typed, saved or linked."""

import math
from collections.abc import Iterable, Mapping
from dataclasses import field, fields
from numbers import Integral, Real
from types import UnionType
from typing import Any, Literal, Union, get_args, get_origin

from pca_engine.problems import UserError


def option(default: Any, meaning: str, low: float = -math.inf, high: float = math.inf) -> Any:
    """A field that is also a command-line flag."""
    return field(default=default, metadata={"meaning": meaning, "low": low, "high": high})


def without_none(hint: Any) -> Any:
    return get_args(hint)[0] if get_origin(hint) in (Union, UnionType) else hint


def _converted(value: Any, hint: Any) -> Any:
    """`value` as the hinted type: lists become tuples, and mappings records."""
    if value is None and type(None) in get_args(hint):
        return None
    hint = without_none(hint)
    if get_origin(hint) is Literal:
        if value in get_args(hint):
            return value
    elif get_origin(hint) is tuple:
        items = [value] if isinstance(value, str) else value
        if isinstance(items, Iterable):
            return tuple(_converted(item, get_args(hint)[0]) for item in items)
    elif issubclass(hint, Record) and isinstance(value, Mapping):
        return hint(**value)
    elif hint in (int, float):
        kind = Integral if hint is int else Real
        if isinstance(value, kind) and not isinstance(value, bool) and math.isfinite(value):
            return hint(value)
    elif isinstance(value, hint) or (hint is str and isinstance(value, Real)):
        return str(value) if hint is str else value
    raise TypeError


class Record:
    def __post_init__(self) -> None:
        for entry in fields(self):  # type: ignore[arg-type]
            given = getattr(self, entry.name)
            try:
                value = _converted(given, entry.type)
            except TypeError, OverflowError:
                raise _refusal(entry.name, given, without_none(entry.type)) from None
            low, high = entry.metadata.get("low", -math.inf), entry.metadata.get("high", math.inf)
            if isinstance(value, int | float) and not low <= value <= high:
                raise UserError(
                    "The setting {name} must lie between {low} and {high}, not {value}.",
                    name=entry.name,
                    low=low,
                    high=high,
                    value=value,
                )
            object.__setattr__(self, entry.name, value)


def _refusal(name: str, value: Any, hint: Any) -> UserError:
    shown = str(value)[:80]
    if get_origin(hint) is Literal:
        return UserError(
            "The setting {name} can't be {value}. Choose one of {choices}.",
            name=name,
            value=shown,
            choices=get_args(hint),
        )
    return UserError("The setting {name} can't be {value}.", name=name, value=shown)
