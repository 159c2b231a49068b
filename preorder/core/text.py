"""Sentences as integers."""

from array import array
from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import count
from pathlib import Path

import numpy as np

from preorder.core import storage
from preorder.core.parallel import chunks
from preorder.core.ragged import Ragged

UNKNOWN = -1


class Vocabulary:
    """Distinct words, numbered from 0. A word is never empty and holds no space or line end."""

    def __init__(self, words: Iterable[str]) -> None:
        self.words = list(words)

    def __len__(self) -> int:
        return len(self.words)

    @cached_property
    def ids(self) -> dict[str, int]:
        return {word: index for index, word in enumerate(self.words)}

    def encode(self, words: Iterable[str], unknown: int = UNKNOWN) -> np.ndarray:
        ids = self.ids
        return np.array([ids.get(word, unknown) for word in words], np.int32)

    def decode(self, ids: Iterable[int]) -> list[str]:
        return [self.words[index] for index in ids]

    def to_array(self) -> np.ndarray:
        return np.frombuffer("\n".join(self.words).encode(), np.uint8)

    @staticmethod
    def from_array(stored: np.ndarray) -> "Vocabulary":
        return Vocabulary(stored.tobytes().decode().split("\n") if len(stored) else [])


@dataclass(frozen=True)
class Text:
    """Sentences of int32 ids into a vocabulary, which may hold words that they do not use."""

    sentences: Ragged
    vocabulary: Vocabulary

    @staticmethod
    def from_tokens(sentences: Iterable[Sequence[str]]) -> "Text":
        """Number words in order of first appearance, holding no sentence's strings."""
        ids: dict[str, int] = defaultdict(count().__next__)
        values, offsets = array("i"), array("q", [0])
        for sentence in sentences:
            values.extend(map(ids.__getitem__, sentence))
            offsets.append(len(values))
        return Text(Ragged(np.asarray(values), np.asarray(offsets, np.int64)), Vocabulary(ids))

    @staticmethod
    def concatenate(parts: Sequence["Text"]) -> "Text":
        words = (word for part in parts for word in part.vocabulary.words)
        vocabulary = Vocabulary(dict.fromkeys(words))
        return Text(Ragged.concatenate([part.ids_in(vocabulary) for part in parts]), vocabulary)

    def __len__(self) -> int:
        return self.sentences.row_count

    def __iter__(self) -> Iterator[list[str]]:
        for rows in chunks(len(self), 10_000):
            yield from map(self.vocabulary.decode, self.sentences.take(rows).to_lists())

    def take(self, rows: np.ndarray | range) -> "Text":
        return Text(self.sentences.take(rows), self.vocabulary)

    def permute(self, orders: Ragged) -> "Text":
        return Text(self.sentences.permute(orders), self.vocabulary)

    def word_counts(self) -> np.ndarray:
        return np.bincount(self.sentences.values, minlength=len(self.vocabulary))

    def ids_in(self, vocabulary: Vocabulary, unknown: int = UNKNOWN) -> Ragged:
        """The sentences as ids of another vocabulary."""
        translation = vocabulary.encode(self.vocabulary.words, unknown)
        return self.sentences.with_values(translation[self.sentences.values])

    def respell(self, spellings: Iterable[str]) -> "Text":
        """Give each word of the vocabulary a new spelling, merging those that become equal."""
        merged = Text.from_tokens([list(spellings)])
        values = merged.sentences.values[self.sentences.values]
        return Text(self.sentences.with_values(values), merged.vocabulary)

    def lowercase(self) -> "Text":
        return self.respell(word.lower() for word in self.vocabulary.words)

    def to_arrays(self, name: str) -> dict[str, np.ndarray]:
        return self.sentences.to_arrays(name) | {f"{name}_vocabulary": self.vocabulary.to_array()}

    @staticmethod
    def from_arrays(arrays: dict[str, np.ndarray], name: str) -> "Text":
        vocabulary = Vocabulary.from_array(arrays[f"{name}_vocabulary"])
        return Text(Ragged.from_arrays(arrays, name), vocabulary)

    def save(self, path: Path) -> None:
        storage.save(path, "text", self.to_arrays("words"))

    @staticmethod
    def load(path: Path) -> "Text":
        return Text.from_arrays(storage.load(path, "text").arrays, "words")
