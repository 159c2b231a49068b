"""Lists and dictionaries of words that stay small when a model has millions.

A Python string in a list and a dictionary takes some 170 bytes, and here it takes its text and 24.
Looking a word up is ten times slower, so the words of an ordinary model stay as they are.
"""

from bisect import bisect_left
from collections.abc import Iterable, Iterator, Mapping, Sequence
from itertools import islice
from typing import overload

import numpy as np

PACKED_FROM = 2 << 20  # bytes of text, or about 250,000 words
_WORDS_AT_ONCE = 1 << 14


class PackedWords(Sequence[str]):
    """The lines of some UTF-8 text."""

    def __init__(self, text: np.ndarray) -> None:
        self._text = text.data
        self._breaks = np.concatenate([[-1], np.flatnonzero(text == ord("\n")), [len(text)]]).data
        self._numbers = range(len(self._breaks) - 1)

    def __len__(self) -> int:
        return len(self._numbers)

    @overload
    def __getitem__(self, number: int) -> str: ...

    @overload
    def __getitem__(self, number: slice) -> list[str]: ...

    def __getitem__(self, number: int | slice) -> str | list[str]:
        if isinstance(number, slice):
            return list(map(self.__getitem__, self._numbers[number]))
        first = self._numbers[number]
        return self._lines(first, first + 1)

    def __iter__(self) -> Iterator[str]:
        for first in self._numbers[::_WORDS_AT_ONCE]:
            yield from self._lines(first, min(first + _WORDS_AT_ONCE, len(self))).split("\n")

    def __reduce__(self) -> tuple[type, tuple]:
        return PackedWords, (np.asarray(self._text),)

    def _lines(self, first: int, stop: int) -> str:
        return str(self._text[self._breaks[first] + 1 : self._breaks[stop]], "utf-8")


class _ByHash[Value](Mapping[str, Value]):
    def __init__(self, words: PackedWords, values: Sequence[Value]) -> None:
        hashes = np.fromiter(map(hash, words), np.int64, len(words))
        numbers = len(words) - 1 - np.argsort(hashes[::-1], kind="stable")  # the last one wins
        self._hashes, self._numbers = hashes[numbers].data, numbers.data
        self._words, self._values = words, values

    def __getitem__(self, word: str) -> Value:
        if (number := self._number(word)) is None:
            raise KeyError(word)
        return self._values[number]

    def __iter__(self) -> Iterator[str]:
        return (word for number, word in enumerate(self._words) if self._number(word) == number)

    def __len__(self) -> int:
        return sum(1 for _ in self)

    def __reduce__(self) -> tuple[type, tuple]:
        """Another process has other hashes."""
        return _ByHash, (self._words, self._values)

    def _number(self, word: str) -> int | None:
        wanted = hash(word)
        place = bisect_left(self._hashes, wanted)
        while place < len(self._hashes) and self._hashes[place] == wanted:
            if self._words[self._numbers[place]] == word:
                return self._numbers[place]
            place += 1
        return None


def to_text(words: Iterable[str]) -> np.ndarray:
    """A word a line, as bytes."""
    unread = iter(words)
    blocks = iter(lambda: "\n".join(islice(unread, _WORDS_AT_ONCE)).encode(), b"")
    return np.frombuffer(b"\n".join(blocks), np.uint8)


def as_list(text: np.ndarray) -> list[str]:
    return str(text.data, "utf-8").split("\n") if len(text) else []


def packed(text: np.ndarray) -> Sequence[str]:
    return PackedWords(text) if len(text) >= PACKED_FROM else as_list(text)


def by_word[Value](words: Sequence[str], values: Sequence[Value]) -> Mapping[str, Value]:
    """Like `dict(zip(words, values))`."""
    if isinstance(words, PackedWords):
        return _ByHash(words, values)
    return dict(zip(words, values, strict=True))
