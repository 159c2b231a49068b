"""The first half of the path from text to translation: reading, parsing and preordering."""

from collections.abc import Iterable
from pathlib import Path
from typing import NamedTuple

import numpy as np

from preorder.core.files import read_lines
from preorder.core.graphs import Graphs
from preorder.core.stopwatch import Stopwatch
from preorder.core.trees import Trees
from preorder.corpus.processor import TextProcessor
from preorder.corpus.sentence import Sentence
from preorder.model.batch import Batch
from preorder.model.grapher import Grapher
from preorder.model.reorderer import Reorderer


class DecoderInput(NamedTuple):
    batch: Batch
    graphs: Graphs  # one for each piece
    trees: Trees | None = None  # likewise, if they were parsed just now
    seconds: dict[str, float] = {}  # the process's CPU time during each step

    @staticmethod
    def read(
        reorderer: Reorderer,
        grapher: Grapher,
        sentences: Iterable[Sentence],
        pretokenized: bool = False,
    ) -> DecoderInput:
        stopwatch = Stopwatch()
        batch = Batch.of(list(sentences), pretokenized)
        stopwatch.lap("tokenizing")
        trees = reorderer.parse(batch)
        stopwatch.lap("parsing")
        graphs = grapher.graphs(reorderer, batch, trees)
        stopwatch.lap("preordering")
        return DecoderInput(batch, graphs, trees, stopwatch.seconds)

    def take(self, lines: list[int]) -> DecoderInput:
        rows_by_line = self.rows_by_line()
        rows = np.array([row for line in lines for row in rows_by_line[line]], np.int64)
        batch = Batch.of([self.batch.sentences[line] for line in lines], self.batch.pretokenized)
        return DecoderInput(batch, self.graphs.take(rows))

    def rows_by_line(self) -> list[list[int]]:
        by_line = self.batch.by_line(range(len(self.batch.rows)))
        return [[row for _, row in pieces if row is not None] for pieces in by_line]

    def save(self, path: Path) -> None:
        """Only the graphs, which take the time."""
        self.graphs.save(path, {"seconds": self.seconds})

    @staticmethod
    def load(path: Path, sentences: Path, processor: TextProcessor) -> DecoderInput:
        """What was saved for the dev or test set in `sentences`."""
        graphs, details = Graphs.load(path)
        batch = Batch.read(processor, source_lines(sentences))
        graphs = graphs._replace(constraints=batch.constraints)
        return DecoderInput(batch, graphs, seconds=details["seconds"])


def source_lines(sentences: Path) -> list[str]:
    return list(read_lines(sentences / "source.txt"))
