"""The `reorder-set` step."""

from pathlib import Path

from preorder.core.files import read_lines
from preorder.core.graphs import Graphs
from preorder.core.stopwatch import Stopwatch
from preorder.model.batch import Batch
from preorder.model.grapher import Grapher
from preorder.model.reorderer import Reorderer
from preorder.phrases.table import PhraseTable
from preorder.reorder.settings import GraphSettings


def run(
    sentences: Path,
    text: Path,
    *,
    output: Path,
    name: str | None = None,
    preorderer: Path | None = None,
    parser: Path | None = None,
    graph: GraphSettings = GraphSettings(),
    classes: Path | None = None,
    patterns: Path | None = None,
    table: Path | None = None,
    threads: int | None = None,
) -> None:
    """Parse and preorder a dev or test set once, for all the times that it will be decoded.

    Parameters
    ----------
    sentences
        A folder from `read-set`.
    text
        The prepared corpus's text processor.
    output
        The folder to store the decoder's input in.
    name
        Which preorderer, if any.
    preorderer
        Its folder.
    parser
        A parser folder, for a system that reads trees or their tags.
    classes
        The source's word classes, if they are its tags.
    patterns
        Reordering patterns, from `extract-patterns`.
    table
        The phrase table. A pattern adds no path over words that it translates.
    threads
        The most threads to use; all CPUs by default.
    """
    reorderer = Reorderer.from_parts(text, parser, name, preorderer, threads)
    grapher = Grapher.load(graph, classes, patterns, PhraseTable.load(table) if table else None)
    lines = list(read_lines(sentences / "source.txt"))

    def arrange(lines: list[str], stopwatch: Stopwatch) -> Graphs:
        batch = Batch.read(reorderer.processor, lines)
        stopwatch.lap("tokenizing")
        trees = reorderer.parse(batch)
        stopwatch.lap("parsing")
        graphs = grapher.graphs(reorderer, batch, trees)
        stopwatch.lap("preordering")
        return graphs

    arrange([next(filter(str.strip, lines))], Stopwatch())  # loads the compiled code
    stopwatch = Stopwatch()
    arrange(lines, stopwatch).save(output, {"seconds": stopwatch.seconds})
