"""Align words in both directions."""

from collections.abc import Iterator
from pathlib import Path

from preorder.align.aligner import check_lengths
from preorder.align.directions import Directions
from preorder.align.domains import align_corpora
from preorder.align.settings import AlignerSettings
from preorder.core.blocks import fetch, row_blocks
from preorder.core.orders import load_orders
from preorder.core.parallel import shard_rows, usable_threads
from preorder.core.scratch import folder_beside
from preorder.core.settings import BLOCK_WORDS
from preorder.core.text import Text
from preorder.corpus.rows import corpus_rows


def run(
    source: Path,
    target: Path,
    *,
    output: Path,
    order: Path | None = None,
    rows: Path | None = None,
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
    rows
        The prepared corpus's `rows`, which tell its training corpora apart.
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
    corpora = corpus_rows(rows, len(sources))

    def aligned() -> Iterator[Directions]:
        for part in (own[each.start : each.stop] for each in parts):
            text, translations = sources.fetch(part).compact(), targets.fetch(part).compact()
            text = text.permute(fetch(orders, part)) if orders else text
            inside = [_within(part, corpus) for corpus in corpora]
            yield from align_corpora(text, translations, inside, settings, usable_threads(threads))

    Directions.spill(aligned(), folder_beside(output)).save(output)


def _within(part: range, rows: range) -> range:
    """Those of the rows that lie in the part, counted from its start."""
    return range(len(part))[max(rows.start - part.start, 0) : max(rows.stop - part.start, 0)]
