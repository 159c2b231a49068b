"""Reading a preorderer's inputs from the workflow's files."""

from collections.abc import Iterator
from pathlib import Path

import numpy as np

from preorder.core.blocks import row_blocks
from preorder.core.text import Text
from preorder.core.trees import Trees
from preorder.corpus.rows import load_rows
from preorder.reorder.interface import Source


class StoredSource:
    """Trees cover the text before cleaning, so that pairs can share them; `rows` were kept."""

    def __init__(self, corpus_source: Path, trees: Path | None, rows: Path | None) -> None:
        self.words = Text.load(corpus_source, read_only=True)
        self._trees = Trees.load(trees, read_only=True) if trees else None
        self._kept = load_rows(rows) if trees and rows else None

    def __len__(self) -> int:
        return len(self.words)

    def fetch(self, rows: np.ndarray | range) -> Source:
        """These sentences in memory, with no words but their own in the vocabulary."""
        words = self.words.fetch(rows).compact()
        if self._trees is None:
            return Source(words)
        return Source(words, self._trees.fetch(rows if self._kept is None else self._kept[rows]))

    def blocks(self, rows: range | None = None) -> Iterator[tuple[range, Source]]:
        rows = range(len(self)) if rows is None else rows
        for block in row_blocks(self.words.sentences.take(rows).offsets):
            yield rows[block.start : block.stop], self.fetch(rows[block.start : block.stop])
