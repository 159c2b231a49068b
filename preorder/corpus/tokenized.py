"""One side of a corpus as tokens, with where its spaces were."""

from collections.abc import Iterable, Iterator
from concurrent.futures import ProcessPoolExecutor
from dataclasses import dataclass
from functools import cache, partial
from itertools import islice
from multiprocessing import get_context
from pathlib import Path

import numpy as np

from preorder.core import storage
from preorder.core.parallel import map_in_order
from preorder.core.text import Text
from preorder.corpus.settings import TextSettings
from preorder.corpus.tokenizers.base import Tokenizer, split_at_spaces

_BATCH_LINES = 20_000


@dataclass(frozen=True)
class TokenizedText:
    """Once saved, it also loads as a plain `Text`."""

    text: Text
    glued: np.ndarray  # for each token, whether it touches the one before

    def take(self, rows: np.ndarray | range) -> "TokenizedText":
        glued = self.text.sentences.with_values(self.glued).take(rows)
        return TokenizedText(self.text.take(rows), glued.values)

    def glued_rows(self) -> Iterator[list[bool]]:
        glued = self.text.sentences.with_values(self.glued)
        return (glued.row(row).tolist() for row in range(glued.row_count))

    def save(self, path: Path) -> None:
        storage.save(path, "text", self.text.to_arrays("words") | {"glued": self.glued})

    @staticmethod
    def load(path: Path) -> "TokenizedText":
        arrays = storage.load(path, "text").arrays
        return TokenizedText(Text.from_arrays(arrays, "words"), arrays["glued"])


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
    glued = bytearray()

    def sentences() -> Iterator[list[str]]:
        for tokenized in map(split, lines):
            glued.extend(tokenized.glued)
            yield tokenized.tokens

    text = Text.from_tokens(sentences())
    return TokenizedText(text, np.frombuffer(glued, np.bool_))


def _concatenate(parts: list[TokenizedText]) -> TokenizedText:
    text = Text.concatenate([part.text for part in parts])
    return TokenizedText(text, np.concatenate([part.glued for part in parts]))
