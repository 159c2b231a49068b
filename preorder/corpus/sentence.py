"""A line on its way to the decoder, and the words that come back."""

from typing import NamedTuple


class Sentence(NamedTuple):
    tokens: list[str]  # as typed, for the parser
    words: list[str]  # truecased and masked, for the models
    glued: list[bool]  # whether each token touches the one before it
    placeholders: dict[int, str]  # by position, exactly as typed
    terms: frozenset[int] = frozenset()  # the placeholders that hold a glossary's translations


class OutputWord(NamedTuple):
    word: str | None  # None copies the source token as typed
    source: int | None  # the position of a linked source token
