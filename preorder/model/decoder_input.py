"""The first half of the path from text to translation: reading, parsing and preordering."""

from collections.abc import Callable, Iterable
from pathlib import Path
from typing import NamedTuple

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
        lines: Iterable[str],
        pretokenized: bool = False,
        mark: Callable[[Sentence], Sentence] = lambda sentence: sentence,
    ) -> "DecoderInput":
        stopwatch = Stopwatch()
        batch = Batch.read(reorderer.processor, lines, pretokenized, mark)
        stopwatch.lap("tokenizing")
        trees = reorderer.parse(batch)
        stopwatch.lap("parsing")
        graphs = grapher.graphs(reorderer, batch, trees)
        stopwatch.lap("preordering")
        return DecoderInput(batch, graphs, trees, stopwatch.seconds)

    def save(self, path: Path) -> None:
        """Only the graphs, which take the time."""
        self.graphs.save(path, {"seconds": self.seconds})

    @staticmethod
    def load(path: Path, sentences: Path, processor: TextProcessor) -> "DecoderInput":
        """What was saved for the dev or test set in `sentences`."""
        graphs, details = Graphs.load(path)
        batch = Batch.read(processor, source_lines(sentences))
        return DecoderInput(batch, graphs, seconds=details["seconds"])


def source_lines(sentences: Path) -> list[str]:
    return list(read_lines(sentences / "source.txt"))
