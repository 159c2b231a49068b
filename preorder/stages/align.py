"""Align words in both directions."""

from pathlib import Path

from preorder.align.aligner import align, check_lengths
from preorder.align.directions import Directions
from preorder.align.settings import AlignerSettings
from preorder.core.blocks import fetch, row_blocks
from preorder.core.orders import load_orders
from preorder.core.parallel import shard_rows, usable_threads
from preorder.core.scratch import folder_beside
from preorder.core.settings import BLOCK_WORDS
from preorder.core.text import Text


def run(
    source: Path,
    target: Path,
    *,
    output: Path,
    order: Path | None = None,
    settings: AlignerSettings = AlignerSettings(),
    block_words: int = BLOCK_WORDS,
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
    block_words
        About the most words of a side to align together. A larger text is taken in parts.
    shard
        Which part of the corpus to take, counted from 0.
    shards
        The number of equal parts.
    threads
        How many threads to use at most.
    """
    sources, targets = Text.load(source, read_only=True), Text.load(target, read_only=True)
    check_lengths(sources, targets)
    orders = load_orders(order, sources.sentences, read_only=True) if order else None
    own = shard_rows(len(sources), shard, shards)
    offsets = (side.sentences.take(own).offsets for side in (sources, targets))
    parts = row_blocks(max(offsets, key=lambda each: each[-1]), block_words)

    def align_part(part: range) -> Directions:
        rows = own[part.start : part.stop]
        text, translations = sources.fetch(rows).compact(), targets.fetch(rows).compact()
        text = text.permute(fetch(orders, rows)) if orders else text
        return align(text, translations, settings, usable_threads(threads))

    Directions.spill(map(align_part, parts), folder_beside(output)).save(output)
