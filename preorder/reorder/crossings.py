"""Crossing links: what preordering learns to remove, and how it is scored."""

import numpy as np

from preorder.core.compiled import hot, kernel
from preorder.core.links import SOURCE, TARGET, to_reordered
from preorder.core.ragged import Ragged
from preorder.reorder.siblings import Siblings

_MOST_HELD_OUT = 5000


def held_out_rows(count: int) -> np.ndarray:
    """Training pairs that no preorderer learns from: one in twenty, up to 5,000, evenly spread."""
    return np.arange(min(10, count - 1), count, max(20, -(-count // _MOST_HELD_OUT)))


def learnable_rows(count: int) -> np.ndarray:
    """All the others."""
    return np.delete(np.arange(count), held_out_rows(count))


def count_crossings(links: Ragged, orders: Ragged) -> tuple[int, int]:
    """Of the link pairs that share no word, how many cross and how many don't, once reordered."""
    return _count(to_reordered(links, orders))


@hot
def _count(links: Ragged) -> tuple[int, int]:
    crossing = parallel = 0
    for row in range(len(links.offsets) - 1):
        for first in range(links.offsets[row], links.offsets[row + 1]):
            for second in range(first + 1, links.offsets[row + 1]):
                if links.values[first, SOURCE] != links.values[second, SOURCE]:
                    crossing += links.values[first, TARGET] > links.values[second, TARGET]
                    parallel += links.values[first, TARGET] < links.values[second, TARGET]
    return crossing, parallel


@kernel
def word_pair_gains(links: Ragged, lengths: np.ndarray) -> Ragged:
    """For each sentence, a flat n-by-n matrix of the crossings saved by inverting words i < j."""
    offsets = np.zeros(len(lengths) + 1, np.int64)
    for row in range(len(lengths)):
        offsets[row + 1] = offsets[row] + lengths[row] * lengths[row]
    gains = np.zeros(offsets[-1], np.float32)
    for row in range(len(lengths)):
        for first in range(links.offsets[row], links.offsets[row + 1]):
            for second in range(first + 1, links.offsets[row + 1]):
                left, right = links.values[first, SOURCE], links.values[second, SOURCE]
                if left != right:
                    ahead = links.values[first, TARGET] - links.values[second, TARGET]
                    gains[offsets[row] + left * lengths[row] + right] += np.sign(ahead)
    return Ragged(gains, offsets)


@kernel
def sibling_gains(siblings: Siblings, word_pairs: Ragged) -> np.ndarray:
    """Sum gains like those of `word_pair_gains` over the words of each pair of siblings."""
    gains = np.zeros(len(siblings.pairs), np.float32)
    for index, pair in enumerate(siblings.pairs):
        sentence = siblings.nodes[pair.node].sentence
        offset, matrix = siblings.offsets[sentence], word_pairs.offsets[sentence]
        length = siblings.offsets[sentence + 1] - offset
        left, right = siblings.children[pair.left], siblings.children[pair.right]
        for i in range(left.start - offset, left.stop - offset):
            for j in range(right.start - offset, right.stop - offset):
                gains[index] += word_pairs.values[matrix + i * length + j]
    return gains


def crossings_saved(siblings: Siblings, links: Ragged) -> np.ndarray:
    """For each pair of siblings, its crossings as they stand less those when swapped."""
    return sibling_gains(siblings, word_pair_gains(links, np.diff(siblings.offsets)))
