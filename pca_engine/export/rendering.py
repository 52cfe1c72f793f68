"""The templates of the report and the scripts."""

from functools import cache
from pathlib import Path
from typing import Any

from jinja2 import Environment, FileSystemLoader, StrictUndefined, select_autoescape


def r_text(text: str) -> str:
    """An R string in plain ASCII, whatever the text holds."""
    safe = (c if " " <= c <= "~" and c not in '"\\' else f"\\U{{{ord(c) or 32:x}}}" for c in text)
    return f'"{"".join(safe)}"'


@cache
def _environment() -> Environment:
    environment = Environment(
        loader=FileSystemLoader(Path(__file__).parent / "templates"),
        autoescape=select_autoescape(["html.j2"]),
        undefined=StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
        keep_trailing_newline=True,
    )
    environment.filters |= {"py": ascii, "r": r_text}
    return environment


def render(name: str, /, **values: Any) -> bytes:
    return _environment().get_template(f"{name}.j2").render(values).encode()
