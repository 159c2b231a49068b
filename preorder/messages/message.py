"""A text to translate, with what its file knows of it."""

from dataclasses import dataclass

JAVA = "java"  # the syntax of MessageFormat, which doubles each apostrophe


@dataclass(frozen=True)
class Message:
    text: str
    """It may have several lines and sentences."""
    syntax: str | None = None
    """The language of its format fields as gettext names it: `c`, `python`, `qt`..."""
    count: int | None = None
    """For a plural message, a number that takes the wanted form."""
