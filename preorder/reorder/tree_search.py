"""The best orders that whole trees allow, some hundred sentences at a time."""

from collections.abc import Callable, Iterator

import numpy as np

from preorder.core.parallel import chunks, map_in_order
from preorder.core.ragged import Ragged
from preorder.reorder.interface import Source
from preorder.reorder.permutation import best_orders
from preorder.reorder.siblings import Siblings, find_siblings

_SENTENCES_PER_CHUNK = 500


def map_siblings[Result](
    work: Callable[[range, Siblings], Result], source: Source, threads: int
) -> Iterator[Result]:
    """Yield `work(rows, their siblings)` for some hundred sentences at a time, at least once."""
    parts = chunks(len(source), _SENTENCES_PER_CHUNK) or [range(0)]
    heads = source.parsed.heads
    return map_in_order(lambda rows: work(rows, find_siblings(heads.take(rows))), parts, threads)


def search_trees(
    gains: Callable[[range, Siblings], np.ndarray], source: Source, threads: int
) -> Ragged:
    """The best orders that the trees allow, given the gain of swapping each pair of siblings."""

    def search(rows: range, siblings: Siblings) -> Ragged:
        return best_orders(siblings, gains(rows, siblings))

    return Ragged.concatenate(list(map_siblings(search, source, threads)))
