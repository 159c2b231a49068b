"""One side of a corpus as tokens, with where its spaces and atoms were."""

from collections.abc import Iterable, Iterator, Sequence
from concurrent.futures import ProcessPoolExecutor
from dataclasses import dataclass
from functools import cache, partial
from itertools import islice
from multiprocessing import get_context
from pathlib import Path

import numpy as np

from preorder.core import storage
from preorder.core.blocks import fetch, pieces, row_blocks, save_in_blocks
from preorder.core.parallel import map_in_order
from preorder.core.ragged import Ragged
from preorder.core.scratch import RecordFile
from preorder.core.text import Text, Vocabulary
from preorder.corpus.settings import TextSettings
from preorder.corpus.tokenizers.base import Tokenizer, split_at_spaces
from preorder.messages.characters import NO_BREAK_SPACES
from preorder.messages.masks import ALL_MASKS
from preorder.messages.patterns import Kind

_BATCH_LINES = 20_000
_ARRAYS = {"glued": np.bool_, "masks": np.uint8, "no_breaks": np.uint8}


@dataclass(frozen=True)
class TokenizedText:
    """Once saved, it also loads as a plain `Text`. The arrays have a byte for each token."""

    text: Text
    glued: np.ndarray  # whether it touches the one before
    masks: np.ndarray  # for an atom, its mask's number from 1
    no_breaks: np.ndarray  # after a no-break space, that one's number from 1

    @staticmethod
    def spill(parts: Iterable[TokenizedText], folder: Path | None) -> TokenizedText:
        """Join them in scratch files."""
        files = {name: RecordFile(np.dtype(dtype), folder) for name, dtype in _ARRAYS.items()}

        def texts() -> Iterator[Text]:
            for part in parts:
                for name, file in files.items():
                    for piece in pieces(getattr(part, name)):
                        file.append(piece)
                yield part.text

        text = Text.spill(texts(), folder)
        return TokenizedText(text, *(file.mapped() for file in files.values()))

    def take(self, rows: np.ndarray | range) -> TokenizedText:
        """A copy in memory, with no words but its own in the vocabulary."""
        arrays = (fetch(self._by_row(name), rows).values for name in _ARRAYS)
        return TokenizedText(self.text.fetch(rows).compact(), *arrays)

    def blocks(self, rows: np.ndarray) -> Iterator[TokenizedText]:
        """These rows, which must rise, a block at a time."""
        for block in row_blocks(self.text.sentences.offsets):
            yield self.take(rows[slice(*rows.searchsorted([block.start, block.stop]))])

    def masked(self) -> Text:
        """With each atom's mask in its place, and only the words that then remain."""
        words, ids = self.text.vocabulary.words, self.text.sentences.values
        ids = np.where(self.masks, self.masks.astype(np.int32) + len(words) - 1, ids)
        used = Text(
            self.text.sentences.with_values(ids), Vocabulary([*words, *ALL_MASKS])
        ).compact()
        return used.respell(used.vocabulary.words)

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
        save_in_blocks(path, "text", self.text.to_arrays("words") | arrays, details)

    @staticmethod
    def load(path: Path) -> TokenizedText:
        arrays = storage.load(path, "text", read_only=True).arrays
        return TokenizedText(Text.from_arrays(arrays, "words"), *map(arrays.__getitem__, _ARRAYS))

    def _by_row(self, name: str) -> Ragged:
        return self.text.sentences.with_values(getattr(self, name))


def load_corpus_lines(path: Path) -> list[int]:
    """How many rows of a tokenized text each of its corpora gave."""
    return storage.load(path, "text", read_only=True).details["corpus_lines"]


def tokenize_lines(
    lines: Iterable[str],
    language: str,
    settings: TextSettings,
    processes: int = 1,
    scratch: Path | None = None,
) -> TokenizedText:
    return TokenizedText.spill(_tokenize_batches(lines, language, settings, processes), scratch)


def _tokenize_batches(
    lines: Iterable[str], language: str, settings: TextSettings, processes: int
) -> Iterator[TokenizedText]:
    stream = iter(lines)
    batches = iter(lambda: list(islice(stream, _BATCH_LINES)), [])
    work = partial(_tokenize_batch, language, settings)
    yield work(next(batches, []))  # a small corpus is done before a process could start
    if processes == 1:
        yield from map(work, batches)
        return
    with ProcessPoolExecutor(processes, get_context("spawn")) as pool:
        yield from map_in_order(lambda batch: pool.submit(work, batch).result(), batches, processes)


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
