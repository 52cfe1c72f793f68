"""Translation and localised numbers. The language is per thread, so per user."""

import string
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from contextvars import ContextVar
from functools import cache
from numbers import Integral, Real
from pathlib import Path
from typing import Any

LOCALES = Path(__file__).parent / "locales"
LANGUAGES = ("en", *sorted(path.stem for path in LOCALES.glob("*.po")))
NAMES_SHOWN = 12

_language: ContextVar[str] = ContextVar("language", default="en")


def current_language() -> str:
    return _language.get()


def set_language(language: str) -> None:
    _language.set(language)


@contextmanager
def using_language(language: str) -> Iterator[None]:
    token = _language.set(language)
    try:
        yield
    finally:
        _language.reset(token)


@cache
def _catalogue(language: str) -> dict[str, str]:
    if language == "en":
        return {}
    from babel.messages.pofile import read_po

    with (LOCALES / f"{language}.po").open("rb") as stream:
        return {str(m.id): str(m.string) for m in read_po(stream) if m.id and m.string}


@cache
def _marks(language: str) -> tuple[str, str]:
    if language == "en":
        return ".", ","
    from babel.numbers import get_decimal_symbol, get_group_symbol

    return get_decimal_symbol(language), get_group_symbol(language)


def number_marks() -> tuple[str, str]:
    """The decimal and thousands marks of the current language."""
    return _marks(current_language())


def number(value: Any, spec: str = "") -> str:
    """`format`, with the current language's marks. Without a spec: 1,234 or 4 digits."""
    if not spec:
        spec = "," if isinstance(value, Integral) else ",.0f" if 1e4 <= abs(value) < 1e12 else ".4g"
    decimal, thousands = number_marks()
    return format(value, spec).translate({ord("."): decimal, ord(","): thousands})


def quoted(text: str) -> str:
    return f"“{text}”"


class Wording(string.Formatter):
    """Fills a translated template.

    A string is the user's text and passes through `quote`; `{name:plain}` marks a string as
    ours. Numbers are localised, a sequence becomes a list, and a Message is rendered in place.
    """

    def __init__(self, quote: Callable[[str], str] = quoted, most: int = NAMES_SHOWN) -> None:
        self.quote, self.most = quote, most

    def fill(self, template: str, values: dict[str, Any]) -> str:
        translated = _catalogue(current_language()).get(template, template)
        return self.vformat(translated, (), values) if values else translated

    def format_field(self, value: Any, format_spec: str) -> str:
        if hasattr(value, "template"):
            return self.fill(value.template, value.values)
        if isinstance(value, str):
            return value if format_spec == "plain" else self.quote(value)
        if isinstance(value, Real):
            return number(value, format_spec)
        return self._listed(value, format_spec)

    def _listed(self, items: Sequence[Any], spec: str) -> str:
        fractions = spec.endswith("f") and number_marks()[0] == ","
        comma = "; " if fractions else ", "
        shown = comma.join(self.format_field(item, spec) for item in items[: self.most])
        rest = len(items) - self.most
        return _("{items:plain} and {rest} more", items=shown, rest=rest) if rest > 0 else shown


def _(template: str, /, **values: Any) -> str:
    """Translate now, as plain text."""
    return Wording().fill(template, values)


def N_(template: str) -> str:
    """Mark for the catalogue; translate later with `_`."""
    return template
