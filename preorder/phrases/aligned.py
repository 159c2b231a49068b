"""The word-aligned corpus that tables are built from."""

from pathlib import Path
from typing import NamedTuple

import numpy as np

from preorder.core.blocks import release
from preorder.core.errors import PreorderError
from preorder.core.links import SOURCE, TARGET, load_links, to_reordered
from preorder.core.orders import load_orders
from preorder.core.parallel import chunks
from preorder.core.ragged import Ragged
from preorder.core.scratch import scratch_array
from preorder.core.text import Text

SENTENCES_AT_ONCE = 2000


class AlignedCorpus(NamedTuple):
    source: Ragged
    target: Ragged
    links: Ragged

    def chunks(self) -> list[range]:
        return chunks(self.source.row_count, SENTENCES_AT_ONCE)

    def take(self, rows: range) -> AlignedCorpus:
        return AlignedCorpus(*(column.take(rows) for column in self))

    def release(self) -> None:
        release(*(column.values for column in self))

    def check(self) -> None:
        """Refuse parts that were not made for each other: kernels index them unchecked."""
        sources, targets, rows = (column.row_count for column in self)
        if not sources == targets == rows:
            raise PreorderError(
                f"{sources:,} source sentences, {targets:,} target sentences and {rows:,} rows of "
                "links: all three must come from the same corpus"
            )
        if not len(self.links.values):
            raise PreorderError(
                "no words are aligned, so there are no phrases: use more training text"
            )
        for chunk in self.chunks():
            self.release()
            source, target, links = self.take(chunk)
            sentences = np.repeat(np.arange(len(chunk)), links.lengths)
            limits = np.column_stack([source.lengths, target.lengths]).take(sentences, 0)
            outside = np.flatnonzero((links.values < 0) | (links.values >= limits))
            if len(outside):
                raise PreorderError(
                    f"a link of sentence pair {chunk[sentences[outside[0] // 2]] + 1:,} lies "
                    "outside it: the links must come from the same corpus as the texts"
                )

    def reordered(self, orders: Ragged, scratch: Path | None = None) -> AlignedCorpus:
        """Rearrange each source sentence, and move its links with it."""
        if not np.array_equal(orders.offsets, self.source.offsets):
            raise PreorderError("the word orders were not made for these source sentences")
        source = self.source.with_values(scratch_array(len(orders.values), np.int32, scratch))
        links = self.links.with_values(
            scratch_array(self.links.values.size, np.int16, scratch).reshape(-1, 2)
        )
        for chunk in self.chunks():
            part, part_orders = self.take(chunk), orders.take(chunk)
            source.take(chunk).values[:] = part.source.permute(part_orders).values
            links.take(chunk).values[:] = to_reordered(part.links, part_orders).values
            release(orders.values, source.values, links.values)
            self.release()
        return AlignedCorpus(source, self.target, links)

    def linked_tokens(self) -> tuple[np.ndarray, np.ndarray]:
        """The two ends of each link, as indices into the source's and the target's values."""
        counts = self.links.lengths
        return (
            np.repeat(self.source.offsets[:-1], counts) + self.links.values[:, SOURCE],
            np.repeat(self.target.offsets[:-1], counts) + self.links.values[:, TARGET],
        )


def load_aligned(
    source: Path, target: Path, links: Path, order: Path | None, scratch: Path | None = None
) -> tuple[Text, Text, Ragged]:
    """Stored texts and links that fit each other, with the source in `order`."""
    source_text, target_text = Text.load(source), Text.load(target)
    corpus = AlignedCorpus(source_text.sentences, target_text.sentences, load_links(links))
    orders = load_orders(order) if order else None
    try:
        corpus.check()
        corpus = corpus.reordered(orders, scratch) if orders else corpus
    except PreorderError as error:
        inputs = ", ".join(str(path) for path in (source, target, links, order) if path)
        raise PreorderError(f"{inputs}: {error}") from error
    return Text(corpus.source, source_text.vocabulary), target_text, corpus.links
