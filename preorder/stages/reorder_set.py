"""The `reorder-set` step."""

from pathlib import Path

from preorder.core.files import read_lines
from preorder.core.graphs import save_graphs
from preorder.core.ragged import Ragged
from preorder.core.stopwatch import Stopwatch
from preorder.model.batch import Batch
from preorder.model.reorderer import Reorderer


def run(
    sentences: Path,
    text: Path,
    *,
    output: Path,
    name: str | None = None,
    preorderer: Path | None = None,
    parser: Path | None = None,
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
        A parser folder, for a preorderer that reads trees.
    threads
        The most threads to use; all CPUs by default.
    """
    reorderer = Reorderer.from_parts(text, parser, name, preorderer, threads)
    lines = list(read_lines(sentences / "source.txt"))

    def arrange(lines: list[str], stopwatch: Stopwatch) -> Ragged:
        batch = Batch.read(reorderer.processor, lines)
        stopwatch.lap("tokenizing")
        trees = reorderer.parse(batch)
        stopwatch.lap("parsing")
        graphs = reorderer.graphs(batch, trees)
        stopwatch.lap("preordering")
        return graphs

    arrange([next(filter(str.strip, lines))], Stopwatch())  # loads the compiled code
    stopwatch = Stopwatch()
    save_graphs(output, arrange(lines, stopwatch), {"seconds": stopwatch.seconds})
