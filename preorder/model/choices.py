"""The best translations of a text, from those of its pieces."""

from collections.abc import Sequence

import numpy as np


def best_choices(scores: Sequence[np.ndarray], count: int) -> np.ndarray:
    """[rank, piece]: which translation each piece takes. A piece's scores are in falling order."""
    if count == 1:
        return np.zeros((1, len(scores)), np.int64)
    if len(scores) == 1:
        return np.arange(min(count, len(scores[0])))[:, None]
    totals, steps = np.zeros(1), []
    for own in scores:
        # Choices ranked i and j, from 1, are no better than i * j - 1 others.
        reaches = np.minimum(count // np.arange(1, len(own) + 1), len(totals))
        rows = np.arange(len(own)).repeat(reaches)
        earlier = np.arange(len(rows)) - (reaches.cumsum() - reaches)[rows]
        sums = totals[earlier] + own[rows]
        best = np.argsort(-sums, kind="stable")[:count]
        totals = sums[best]
        steps.append((earlier[best], rows[best]))
    choices, ranks = np.empty((len(totals), len(scores)), np.int64), np.arange(len(totals))
    for piece, (earlier, rows) in reversed(list(enumerate(steps))):
        choices[:, piece], ranks = rows[ranks], earlier[ranks]
    return choices
