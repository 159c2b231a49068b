"""One side of a corpus as tokens, with where its spaces and atoms were."""

from collections.abc import Iterable, Iterator, Sequence
from concurrent.futures import ProcessPoolExecutor
from dataclasses import dataclass
from functools import cache, partial
from itertools import compress, islice
from multiprocessing import get_context
from pathlib import Path

import numpy as np

from preorder.core import storage
from preorder.core.parallel import map_in_order
from preorder.core.ragged import Ragged
from preorder.core.text import Text, Vocabulary
from preorder.corpus.settings import TextSettings
from preorder.corpus.tokenizers.base import Tokenizer, split_at_spaces
from preorder.messages.characters import NO_BREAK_SPACES
from preorder.messages.masks import ALL_MASKS
from preorder.messages.patterns import Kind

_BATCH_LINES = 20_000
_ARRAYS = ("glued", "masks", "no_breaks")


@dataclass(frozen=True)
class TokenizedText:
    """Once saved, it also loads as a plain `Text`. The arrays have a byte for each token."""

    text: Text
    glued: np.ndarray  # whether it touches the one before
    masks: np.ndarray  # for an atom, its mask's number from 1
    no_breaks: np.ndarray  # after a no-break space, that one's number from 1

    def take(self, rows: np.ndarray | range) -> "TokenizedText":
        arrays = (self._by_row(name).take(rows).values for name in _ARRAYS)
        return TokenizedText(self.text.take(rows), *arrays)

    def masked(self) -> Text:
        """With each atom's mask in its place, and only the words that then remain."""
        words, ids = self.text.vocabulary.words, self.text.sentences.values
        ids = np.where(self.masks, self.masks.astype(np.int32) + len(words) - 1, ids)
        used, spellings = np.bincount(ids) > 0, [*words, *ALL_MASKS]
        kept = Vocabulary(compress(spellings, used))
        numbers = (used.cumsum() - 1).astype(np.int32)
        return Text(self.text.sentences.with_values(numbers[ids]), kept).respell(kept.words)

    def gap_rows(self) -> Iterator[list[str]]:
        """The white space before each token: none, a space or a no-break one."""
        gaps = ("", " ", *NO_BREAK_SPACES)
        rows = self.text.sentences.with_values(~self.glued + self.no_breaks)
        return ([gaps[each] for each in rows.row(row).tolist()] for row in range(rows.row_count))

    def glued_rows(self) -> Iterator[list[bool]]:
        glued = self._by_row("glued")
        return (glued.row(row).tolist() for row in range(glued.row_count))

    def save(self, path: Path, corpus_lines: Sequence[int] = ()) -> None:
        arrays = {name: getattr(self, name) for name in _ARRAYS}
        details = {"corpus_lines": list(corpus_lines) or [len(self.text)]}
        storage.save(path, "text", self.text.to_arrays("words") | arrays, details)

    @staticmethod
    def load(path: Path) -> "TokenizedText":
        arrays = storage.load(path, "text").arrays
        return TokenizedText(Text.from_arrays(arrays, "words"), *map(arrays.__getitem__, _ARRAYS))

    def _by_row(self, name: str) -> Ragged:
        return self.text.sentences.with_values(getattr(self, name))


def load_corpus_lines(path: Path) -> list[int]:
    """How many rows of a tokenized text each of its corpora gave."""
    return storage.load(path, "text").details["corpus_lines"]


def tokenize_lines(
    lines: Iterable[str], language: str, settings: TextSettings, processes: int = 1
) -> TokenizedText:
    stream = iter(lines)
    batches = iter(lambda: list(islice(stream, _BATCH_LINES)), [])
    work = partial(_tokenize_batch, language, settings)
    parts = [work(next(batches, []))]  # a small corpus is done before a process could start
    if processes == 1:
        return _concatenate([*parts, *map(work, batches)])
    with ProcessPoolExecutor(processes, get_context("spawn")) as pool:
        parts += map_in_order(lambda batch: pool.submit(work, batch).result(), batches, processes)
    return _concatenate(parts)


_tokenizer = cache(Tokenizer)


def _tokenize_batch(language: str, settings: TextSettings, lines: list[str]) -> TokenizedText:
    split = (
        split_at_spaces if settings.pretokenized else _tokenizer(language, settings.split_hyphens)
    )
    glued, masks, no_breaks = bytearray(), bytearray(), bytearray()

    def sentences() -> Iterator[list[str]]:
        for tokenized in map(split, lines):
            start, tokens = len(glued), tokenized.tokens
            glued.extend(tokenized.glued)
            masks.extend(bytes(len(tokens)))
            no_breaks.extend(bytes(len(tokens)))
            for place, atom in tokenized.atoms.items():
                masks[start + place] = (
                    0 if atom.kind == Kind.WORD else ALL_MASKS.index(atom.mask) + 1
                )
            for place, space in tokenized.spaces.items():
                if space in NO_BREAK_SPACES and place < len(tokens):
                    no_breaks[start + place] = NO_BREAK_SPACES.index(space) + 1
            yield tokens

    text = Text.from_tokens(sentences())
    numbers = np.frombuffer(masks, np.uint8), np.frombuffer(no_breaks, np.uint8)
    return TokenizedText(text, np.frombuffer(glued, np.bool_), *numbers)


def _concatenate(parts: list[TokenizedText]) -> TokenizedText:
    arrays = (np.concatenate([getattr(part, name) for part in parts]) for name in _ARRAYS)
    return TokenizedText(Text.concatenate([part.text for part in parts]), *arrays)
