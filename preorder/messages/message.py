"""A text to translate, with what its file knows of it."""

from dataclasses import dataclass, replace
from typing import Literal, NamedTuple

JAVA = "java"  # the syntax of MessageFormat, which doubles each apostrophe


@dataclass(frozen=True)
class Message:
    text: str
    """It may have several lines and sentences."""
    syntax: str | None = None
    """The language of its format fields as gettext names it: `c`, `python`, `qt`..."""
    count: int | None = None
    """For a plural message, a number that takes the wanted form."""
    context: str | None = None
    """What tells it from other messages with the same text, such as gettext's `msgctxt`."""

    def unescaped(self) -> Message:
        """With single apostrophes. It keeps the syntax `JAVA` only if it had doubled them all."""
        if self.syntax != JAVA:
            return self
        if "'" in self.text.replace("''", ""):
            return replace(self, syntax=None)
        return replace(self, text=self.text.replace("''", "'"))


Origin = Literal["memory", "machine"]


class Rating(NamedTuple):
    origin: Origin
    confidence: float  # from 0 to 1

    def __str__(self) -> str:
        return f"{self.origin}, confidence {self.confidence:.2f}"


class Answer(NamedTuple):
    text: str
    rating: Rating | None = None
