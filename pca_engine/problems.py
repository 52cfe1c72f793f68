"""What the engine says to a user: kept as a template and values, and translated when shown."""

from typing import Any

from pca_engine.language import Wording


class Message:
    """A sentence not yet in any language. The English template is its code."""

    __slots__ = ("template", "values")

    def __init__(self, template: str, /, **values: Any) -> None:
        self.template, self.values = template, values

    def text(self, wording: Wording | None = None) -> str:
        return (wording or Wording()).fill(self.template, self.values)

    def __str__(self) -> str:
        return self.text()

    def __repr__(self) -> str:
        return f"{type(self).__name__}({self.text()!r})"


class Notice(Message):
    """Something guessed, skipped, dropped or imputed."""

    __slots__ = ()


class UserError(Exception):
    """Input that can't be used, or a result that is undefined. Names the cause and the remedy."""

    def __init__(self, template: str, /, **values: Any) -> None:
        super().__init__(template)
        self.message = Message(template, **values)

    def __str__(self) -> str:
        return self.message.text()
