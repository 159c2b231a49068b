"""The `reorder-corpus` step."""

from pathlib import Path

from preorder.core.orders import save_orders
from preorder.core.parallel import usable_threads
from preorder.reorder.registry import load_preorderer
from preorder.reorder.stored import load_source


def run(
    name: str,
    preorderer: Path,
    source: Path,
    *,
    output: Path,
    trees: Path | None = None,
    rows: Path | None = None,
    threads: int | None = None,
) -> None:
    """Find the new order of every source sentence of a prepared corpus.

    Parameters
    ----------
    name
        Which preorderer, such as `neural`.
    preorderer
        Its folder, from `train-preorderer`.
    source
        The prepared source text.
    output
        The folder to store the orders in.
    trees
        The parsed source, for a preorderer that reads trees.
    rows
        The rows of the parsed text that cleaning kept.
    threads
        The most threads to use; all CPUs by default.
    """
    sentences = load_source(source, trees, rows)
    save_orders(
        output, load_preorderer(name, preorderer).orders(sentences, usable_threads(threads))
    )
