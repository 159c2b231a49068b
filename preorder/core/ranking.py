"""Choosing the best few, inside kernels."""

import numpy as np

from preorder.core.compiled import inline


@inline
def best_first(merits: np.ndarray, best: np.ndarray) -> int:
    """Write the places of the highest merits, as many as fit, and count them.

    Equal ones keep their order. It sorts by insertion, so one of the two should be short.
    """
    count = 0
    for row in range(len(merits)):
        place = count
        while place > 0 and merits[best[place - 1]] < merits[row]:
            if place < len(best):
                best[place] = best[place - 1]
            place -= 1
        if place < len(best):
            best[place] = row
        count = min(count + 1, len(best))
    return count
