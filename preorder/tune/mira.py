"""K-best batch MIRA (Cherry and Foster 2012), whose cost grows only linearly with the features.

Each sentence in turn has a hope, which scores well and is good, and a fear, which scores well and
is bad. The weights move just enough for the hope to lead by as much as it is better.
"""

import numpy as np

from preorder.core.compiled import kernel, subroutine
from preorder.tune.bleu import REFERENCE_LENGTH, STATISTIC_COUNT, bleu
from preorder.tune.pool import Pool, dot
from preorder.tune.problem import Problem

EPOCHS = 30
LONGEST_STEP = 0.01  # the paper's C, as a multiple of the features' difference
DECAY = 0.999  # of the background, for each sentence


def optimize(problem: Problem) -> np.ndarray:
    """The mean of the weights so far, after the epoch where it scores best. It uses one thread."""
    pool, region, moving = problem.pool, problem.region, problem.region.moving
    orders = [problem.random.permutation(pool.sentence_count) for _ in range(EPOCHS)]
    means = mean_weights(pool, problem.weights, moving, np.array(orders))
    # MIRA lets the weights grow, but the region is drawn around weights of the present size.
    sizes = np.abs(means[:, moving]).sum(axis=1, keepdims=True)
    present = np.abs(problem.weights[moving]).sum() or 1
    candidates = np.clip(means * present / np.where(sizes, sizes, 1), region.low, region.high)
    return max(candidates, key=pool.bleu)


def mean_weights(
    pool: Pool, start: np.ndarray, moving: np.ndarray, orders: np.ndarray
) -> np.ndarray:
    """For each epoch, the mean of the weights after every sentence so far.

    `orders` has a row of sentences for each epoch.
    """
    return _train(pool.rows(), pool.statistics, pool.offsets, start.copy(), moving, orders)


@kernel
def _train(
    rows: np.ndarray,
    statistics: np.ndarray,
    offsets: np.ndarray,
    weights: np.ndarray,
    moving: np.ndarray,
    orders: np.ndarray,
) -> np.ndarray:
    means, total = np.empty((len(orders), len(weights))), np.zeros(len(weights))
    # The recent hopes' statistics. A sentence's BLEU is that of the background with it added.
    background, scratch = np.ones(STATISTIC_COUNT), np.empty(STATISTIC_COUNT)
    for epoch in range(len(orders)):
        for sentence in orders[epoch]:
            first, stop = offsets[sentence], offsets[sentence + 1]
            hope, fear, shortfall = _hope_and_fear(
                rows, statistics, first, stop, weights, background, scratch
            )
            _update(weights, moving, rows[hope], rows[fear], shortfall)
            for k in range(STATISTIC_COUNT):
                background[k] = DECAY * background[k] + statistics[hope, k]
            for feature in range(len(weights)):
                total[feature] += weights[feature]
        for feature in range(len(weights)):
            means[epoch, feature] = total[feature] / ((epoch + 1) * orders.shape[1])
    return means


@subroutine
def _hope_and_fear(
    rows: np.ndarray,
    statistics: np.ndarray,
    first: int,
    stop: int,
    weights: np.ndarray,
    background: np.ndarray,
    scratch: np.ndarray,
) -> tuple[int, int, float]:
    """Also returns by how much the hope's lead in score falls short of its lead in BLEU."""
    hope, fear, hope_value, fear_value, hope_as_fear = first, first, -np.inf, -np.inf, 0.0
    for translation in range(first, stop):
        score = dot(weights, rows, translation)
        for k in range(STATISTIC_COUNT):
            scratch[k] = background[k] + statistics[translation, k]
        # Scaling by the length keeps a sentence's effect the same as the background grows.
        gain = bleu(scratch) / 100 * scratch[REFERENCE_LENGTH]
        if score + gain > hope_value:
            hope, hope_value, hope_as_fear = translation, score + gain, score - gain
        if score - gain > fear_value:
            fear, fear_value = translation, score - gain
    return hope, fear, fear_value - hope_as_fear


@subroutine
def _update(
    weights: np.ndarray, moving: np.ndarray, hope: np.ndarray, fear: np.ndarray, shortfall: float
) -> None:
    distance = 0.0  # squared
    for feature in range(len(weights)):
        if moving[feature]:
            distance += (np.float64(hope[feature]) - fear[feature]) ** 2
    if shortfall > 0 and distance > 0:
        step = min(LONGEST_STEP, shortfall / distance)
        for feature in range(len(weights)):
            if moving[feature]:
                weights[feature] += step * (np.float64(hope[feature]) - fear[feature])
