"""The `reorder-corpus` step."""

from pathlib import Path

from preorder.core.blocks import spill
from preorder.core.orders import save_orders
from preorder.core.parallel import shard_rows, usable_threads
from preorder.core.scratch import folder_beside
from preorder.reorder.registry import load_preorderer
from preorder.reorder.stored import StoredSource


def run(
    name: str,
    preorderer: Path,
    source: Path,
    *,
    output: Path,
    trees: Path | None = None,
    rows: Path | None = None,
    shard: int = 0,
    shards: int = 1,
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
    shard
        Which part of the corpus to take, counted from 0.
    shards
        The number of equal parts.
    threads
        The most threads to use; all CPUs by default.
    """
    whole, model = StoredSource(source, trees, rows), load_preorderer(name, preorderer)
    blocks = whole.blocks(shard_rows(len(whole), shard, shards))
    orders = (model.orders(block, usable_threads(threads)) for _, block in blocks)
    save_orders(output, spill(orders, folder_beside(output)))
