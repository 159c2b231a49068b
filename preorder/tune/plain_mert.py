"""Minimum error rate training on BLEU itself, by exact line searches (Och 2003)."""

from functools import partial

import numpy as np

from preorder.core.parallel import map_in_order
from preorder.tune.line_search import line_search
from preorder.tune.pool import Pool
from preorder.tune.problem import Problem, Region

_MAX_SWEEPS = 6
_SMALLEST_GAIN = 0.01  # BLEU


def optimize(problem: Problem) -> np.ndarray:
    """Climb from each starting point, and average the better half of the summits.

    Each summit is partly an accident of the dev set; their mean is less so (Cettolo et al. 2011).
    Where the mean falls between them and loses most of the gain, the highest summit is taken.
    """
    pool, weights, starts = problem.pool, problem.weights, problem.starting_points()
    summits = list(map_in_order(partial(climb, pool, problem.region), starts, problem.threads))
    summits.sort(key=lambda summit: -summit[1])
    mean = np.mean([point for point, _ in summits[: (len(summits) + 1) // 2]], axis=0)
    highest, its_bleu = summits[0]
    return mean if pool.bleu(mean) >= (pool.bleu(weights) + its_bleu) / 2 else highest


def climb(pool: Pool, region: Region, start: np.ndarray) -> tuple[np.ndarray, float]:
    """Powell's method: search along each weight, then along the way that this has led."""
    weights, scores, offsets, value = start.copy(), pool.scores(start), pool.offsets, -1.0

    def search(direction: np.ndarray, slopes: np.ndarray) -> None:
        nonlocal value
        moving = direction != 0
        if not moving.any():
            return
        to_bounds = (np.array(region) - weights)[:, moving] / direction[moving]
        low, high = to_bounds.min(axis=0).max(), to_bounds.max(axis=0).min()
        step, reached = line_search(scores, slopes, offsets, pool.statistics, low, high)
        if reached > value:
            value = reached
            np.add(weights, step * direction, out=weights)
            np.add(scores, np.float64(step) * slopes, out=scores)

    for _ in range(_MAX_SWEEPS):
        weights_before, scores_before, value_before = weights.copy(), scores.copy(), value
        for feature in np.flatnonzero(region.moving):
            search(np.eye(len(weights))[feature], pool.features[feature])
        search(weights - weights_before, (scores - scores_before).astype(np.float32))
        if value - value_before < _SMALLEST_GAIN:
            break
    return weights, value
