"""Align words in both directions."""

from pathlib import Path

from preorder.align.aligner import align
from preorder.align.settings import AlignerSettings
from preorder.core.orders import load_orders
from preorder.core.parallel import shard_rows, usable_threads
from preorder.core.text import Text


def run(
    source: Path,
    target: Path,
    *,
    output: Path,
    order: Path | None = None,
    settings: AlignerSettings = AlignerSettings(),
    shard: int = 0,
    shards: int = 1,
    threads: int | None = None,
) -> None:
    """Align the lowercased words of a prepared corpus in both directions.

    Parameters
    ----------
    source
        The prepared source text.
    target
        The prepared target text.
    output
        The folder to store both directions in, for `preorder symmetrize`.
    order
        A word order to put the source sentences in first.
    shard
        Which part of the corpus to take, counted from 0.
    shards
        The number of equal parts.
    threads
        How many threads to use at most.
    """
    sides = Text.load(source), Text.load(target)
    text, translations = (side.take(shard_rows(len(side), shard, shards)) for side in sides)
    if order is not None:
        orders = load_orders(order, sides[0].sentences)
        text = text.permute(orders.take(shard_rows(orders.row_count, shard, shards)))
    align(text, translations, settings, usable_threads(threads)).save(output)
