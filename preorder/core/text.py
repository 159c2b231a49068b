"""Sentences as integers."""

from array import array
from collections import defaultdict
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import count, islice, repeat
from pathlib import Path

import numpy as np

from preorder.core import storage
from preorder.core.blocks import RowFile, count_values, fetch, row_blocks, save_in_blocks
from preorder.core.packed_words import PackedWords, as_list, by_word, packed, to_text
from preorder.core.parallel import chunks
from preorder.core.ragged import Ragged

UNKNOWN = -1
_SENTENCES_AT_ONCE = 10_000


class Vocabulary:
    """Distinct words, numbered from 0. A word is never empty and holds no space or line end."""

    def __init__(self, words: Iterable[str]) -> None:
        self.words: Sequence[str] = words if isinstance(words, PackedWords) else list(words)

    def __len__(self) -> int:
        return len(self.words)

    @cached_property
    def ids(self) -> Mapping[str, int]:
        return by_word(self.words, range(len(self.words)))

    def encode(self, words: Iterable[str], unknown: int = UNKNOWN) -> np.ndarray:
        return np.fromiter(map(self.ids.get, words, repeat(unknown)), np.int32)

    def decode(self, ids: Iterable[int]) -> list[str]:
        return [self.words[index] for index in ids]

    def to_array(self) -> np.ndarray:
        return to_text(self.words)

    @staticmethod
    def from_array(stored: np.ndarray) -> Vocabulary:
        return Vocabulary(as_list(stored))

    @staticmethod
    def of_model(stored: np.ndarray) -> Vocabulary:
        """The same, where few of the words will be looked at: a large one stays packed."""
        return Vocabulary(packed(stored))


@dataclass(frozen=True)
class Text:
    """Sentences of int32 ids into a vocabulary, which may hold words that they do not use."""

    sentences: Ragged
    vocabulary: Vocabulary

    @staticmethod
    def from_tokens(sentences: Iterable[Sequence[str]]) -> Text:
        """Number words in order of first appearance, holding no sentence's strings."""
        ids: dict[str, int] = defaultdict(count().__next__)
        values, offsets = array("i"), array("q", [0])
        for sentence in sentences:
            values.extend(map(ids.__getitem__, sentence))
            offsets.append(len(values))
        return Text(Ragged(np.asarray(values), np.asarray(offsets, np.int64)), Vocabulary(ids))

    @staticmethod
    def concatenate(parts: Sequence[Text]) -> Text:
        words = (word for part in parts for word in part.vocabulary.words)
        vocabulary = Vocabulary(dict.fromkeys(words))
        return Text(Ragged.concatenate([part.ids_in(vocabulary) for part in parts]), vocabulary)

    @staticmethod
    def spill(parts: Iterable[Text], folder: Path | None, first: Sequence[str] = ()) -> Text:
        """Like `concatenate`, but in a `TextFile`."""
        file = TextFile(folder, first)
        for part in parts:
            file.append(part)
        return file.mapped()

    @staticmethod
    def spill_tokens(sentences: Iterable[Sequence[str]], folder: Path | None) -> Text:
        """Like `from_tokens`, but in scratch files."""
        unread = iter(sentences)
        parts = iter(lambda: Text.from_tokens(islice(unread, _SENTENCES_AT_ONCE)) or None, None)
        return Text.spill(parts, folder)

    def __len__(self) -> int:
        return self.sentences.row_count

    def __iter__(self) -> Iterator[list[str]]:
        for rows in chunks(len(self), _SENTENCES_AT_ONCE):
            yield from map(self.vocabulary.decode, self.sentences.take(rows).to_lists())

    def take(self, rows: np.ndarray | range) -> Text:
        return Text(self.sentences.take(rows), self.vocabulary)

    def fetch(self, rows: np.ndarray | range) -> Text:
        """Like `take`, for a text that is larger than memory."""
        return Text(fetch(self.sentences, rows), self.vocabulary)

    def blocks(self, new_ids: np.ndarray) -> Iterator[Ragged]:
        """The sentences a block at a time, with a new id for each word of the vocabulary."""
        for rows in row_blocks(self.sentences.offsets):
            block = fetch(self.sentences, rows)
            yield block.with_values(new_ids[block.values])

    def compact(self) -> Text:
        """With only the words that it uses, in the same order."""
        is_used = np.zeros(len(self.vocabulary), np.bool_)
        is_used[self.sentences.values] = True
        used, ids = np.flatnonzero(is_used), np.empty(len(is_used), np.int32)
        ids[used] = np.arange(len(used))
        vocabulary = Vocabulary(self.vocabulary.decode(used.tolist()))
        return Text(self.sentences.with_values(ids[self.sentences.values]), vocabulary)

    def permute(self, orders: Ragged) -> Text:
        return Text(self.sentences.permute(orders), self.vocabulary)

    def word_counts(self) -> np.ndarray:
        return count_values(self.sentences.values, len(self.vocabulary))

    def ids_in(self, vocabulary: Vocabulary, unknown: int = UNKNOWN) -> Ragged:
        """The sentences as ids of another vocabulary."""
        translation = vocabulary.encode(self.vocabulary.words, unknown)
        return self.sentences.with_values(translation[self.sentences.values])

    def respell(self, spellings: Iterable[str]) -> Text:
        """Give each word of the vocabulary a new spelling, merging those that become equal."""
        merged = Text.from_tokens([list(spellings)])
        values = merged.sentences.values[self.sentences.values]
        return Text(self.sentences.with_values(values), merged.vocabulary)

    def lowercase(self) -> Text:
        return self.respell(word.lower() for word in self.vocabulary.words)

    def to_arrays(self, name: str) -> dict[str, np.ndarray]:
        return self.sentences.to_arrays(name) | {f"{name}_vocabulary": self.vocabulary.to_array()}

    @staticmethod
    def from_arrays(arrays: dict[str, np.ndarray], name: str) -> Text:
        vocabulary = Vocabulary.from_array(arrays[f"{name}_vocabulary"])
        return Text(Ragged.from_arrays(arrays, name), vocabulary)

    def save(self, path: Path) -> None:
        save_in_blocks(path, "text", self.to_arrays("words"))

    @staticmethod
    def load(path: Path, read_only: bool = False) -> Text:
        return Text.from_arrays(storage.load(path, "text", read_only).arrays, "words")


class TextFile:
    """A text that grows in scratch files. The `first` words get the first ids."""

    def __init__(self, folder: Path | None, first: Sequence[str] = ()) -> None:
        self._ids: dict[str, int] = defaultdict(count(len(first)).__next__, Vocabulary(first).ids)
        self._rows = RowFile(folder)
        self._rows.append(Ragged.from_rows([]))

    def append(self, part: Text) -> None:
        new_ids = np.fromiter(map(self._ids.__getitem__, part.vocabulary.words), np.int32)
        for block in part.blocks(new_ids):
            self._rows.append(block)

    def mapped(self) -> Text:
        return Text(self._rows.mapped(), Vocabulary(self._ids))
