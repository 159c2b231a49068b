"""Levenshtein distance between sentences of word ids, within a band around the diagonal."""

import math

import numpy as np

from preorder.core.compiled import hot

_UNREACHED = 1 << 30


def new_costs(words: np.ndarray, reference: np.ndarray) -> np.ndarray:
    """A table whose cell `i, j` is for turning `words[:i]` into `reference[:j]`."""
    costs = np.full((len(words) + 1, len(reference) + 1), _UNREACHED, np.int32)
    costs[0] = np.arange(len(reference) + 1)
    return costs


def edit_distance(words: np.ndarray, reference: np.ndarray) -> int:
    return fill_costs(new_costs(words, reference), words, reference, len(reference) + 1, 0)


@hot
def fill_costs(
    costs: np.ndarray, words: np.ndarray, reference: np.ndarray, band: int, known_row: int
) -> int:
    """Fill the rows after `known_row`, up to `band` cells from the diagonal; give the distance."""
    slope = len(reference) / max(len(words), 1)
    for i in range(known_row + 1, len(words) + 1):
        diagonal = math.floor(i * slope)
        start = max(0, diagonal - band)
        stop = len(reference) + 1 if i == len(words) else min(len(reference) + 1, diagonal + band)
        above, row, word = costs[i - 1], costs[i], words[i - 1]
        left = _UNREACHED
        if start == 0:
            left = above[0] + 1
            row[0] = left
        for j in range(max(start, 1), stop):
            left = min(above[j - 1] + (word != reference[j - 1]), above[j] + 1, left + 1)
            row[j] = left
    return costs[len(words), len(reference)]
