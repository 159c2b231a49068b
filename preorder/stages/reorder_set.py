"""The `reorder-set` step."""

from pathlib import Path

from preorder.model.decoder_input import DecoderInput, source_lines
from preorder.model.grapher import Grapher
from preorder.model.parts import ReorderingParts
from preorder.model.reorderer import Reorderer
from preorder.phrases.spelling import load_phrases


def run(
    sentences: Path,
    *,
    reordering: ReorderingParts,
    output: Path,
    table: Path | None = None,
    threads: int | None = None,
) -> None:
    """Parse and preorder a dev or test set once, for all the times that it will be decoded.

    Parameters
    ----------
    sentences
        A folder from `read-set`.
    output
        The folder to store the decoder's input in.
    table
        The phrase table. A pattern adds no path over words that it translates.
    threads
        The most threads to use; all CPUs by default.
    """
    reorderer = Reorderer.from_parts(reordering, threads)
    grapher = Grapher.from_parts(reordering, load_phrases(table) if table else None)
    lines, read = source_lines(sentences), reorderer.processor.read
    DecoderInput.read(reorderer, grapher, [read(next(filter(str.strip, lines)))])  # loads kernels
    DecoderInput.read(reorderer, grapher, map(read, lines)).save(output)
