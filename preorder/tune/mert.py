"""Minimum error rate training on the smoothed error count (Och 2003).

The BLEU of the top translations is a staircase in the weights. It has many summits of nearly one
height, and which of them a search ends on is luck. Here every translation of a sentence counts, in
proportion to the exponential of its score. That surface is smooth, so a climb can find its top.
"""

from typing import NamedTuple

import numpy as np
from scipy.optimize import Bounds, OptimizeResult, minimize
from scipy.special import expit

from preorder.core.compiled import kernel
from preorder.core.parallel import map_in_order
from preorder.tune.bleu import MATCHES, ORDER, REFERENCE_LENGTH, STATISTIC_COUNT, TOTALS
from preorder.tune.pool import dot
from preorder.tune.problem import Problem

# What scores are multiplied by, for weights of Euclidean length 1 and a sentence of average length.
# A longer sentence's scores lie further apart, and would put steps back into the surface.
_SHARPNESS = 8.0
# That and `_CORNER` are for a dev set of this many sentences or more. A smaller one has more luck
# in it, and is smoothed more, by the square root.
_FULL_SIZE = 1000
_MOST_SMOOTHING = 2.5
_SHORTEST = 5  # words or characters; shorter references count as this long
# Costs of a squared distance between weights of length 1, in units of log BLEU. The first is for
# leaving the prior, and is divided by the number of sentences. The second is for the step itself,
# since n-best lists understate its effects; it vanishes once the weights have settled.
_PRIOR_COST, _STEP_COST = 1.5, 0.1
# Longer weights would choose the same translations and only sharpen the surface.
_STRETCH_COST = 2.5
# The brevity penalty's corner is rounded over about this much of the ratio of lengths.
_CORNER = 0.005
_PSEUDOCOUNT = 0.1  # keeps the logarithm finite where an order has no match
_NEGLIGIBLE = 16.0  # nats below a sentence's best translation


def optimize(problem: Problem) -> np.ndarray:
    """Climb from each starting point by L-BFGS, and take the highest summit."""
    objective = Objective(problem, _SHARPNESS / _smoothing(problem))
    bounds = Bounds(*map(objective.point, problem.region))

    def climb(start: np.ndarray) -> OptimizeResult:
        options = {"maxiter": 100, "maxcor": 30, "ftol": 1e-8}
        return minimize(objective, objective.point(start), jac=True, bounds=bounds, options=options)

    summits = map_in_order(climb, problem.starting_points(), problem.threads)
    weights = problem.weights.copy()
    weights[problem.region.moving] = objective.scale * min(summits, key=lambda top: top.fun).x
    return weights


def _smoothing(problem: Problem) -> float:
    return min(max(_FULL_SIZE / problem.pool.sentence_count, 1) ** 0.5, _MOST_SMOOTHING)


class _Lists(NamedTuple):
    rows: np.ndarray  # [translation, moving feature]
    statistics: np.ndarray
    offsets: np.ndarray
    sharpnesses: np.ndarray  # of each sentence


class Objective:
    """The loss to minimize: the costs above, less the logarithm of the smoothed BLEU."""

    def __init__(self, problem: Problem, sharpness: float) -> None:
        pool, weights, moving = problem.pool, problem.weights, problem.region.moving
        self.scale, self._moving = float(np.linalg.norm(weights[moving])) or 1.0, moving
        self._here = self.point(weights)
        self._prior = problem.prior[moving] / (np.linalg.norm(problem.prior[moving]) or 1)
        lengths = np.maximum(pool.statistics[pool.offsets[:-1], REFERENCE_LENGTH], _SHORTEST)
        sharpnesses = sharpness * lengths.mean() / lengths
        self._lists = _Lists(pool.rows(moving), pool.statistics, pool.offsets, sharpnesses)
        self._corner = _CORNER * _smoothing(problem)
        self._prior_cost = _PRIOR_COST / pool.sentence_count
        self._fixed_scores = pool.scores(np.where(moving, 0, weights) / self.scale)
        # The top translations are not as long as the average one, and theirs is the length that
        # the brevity penalty will see.
        real, smoothed = pool.totals(weights) + _PSEUDOCOUNT, self._expected(self._here)[0]
        self._length_correction = _length_ratio(real) / _length_ratio(smoothed)

    def point(self, weights: np.ndarray) -> np.ndarray:
        """The weights that may move, scaled so that the present ones have length 1."""
        return weights[self._moving] / self.scale

    def __call__(self, point: np.ndarray) -> tuple[float, np.ndarray]:
        """The loss and its gradient."""
        totals, shares = self._expected(point)
        log_bleu, slopes = _log_bleu(totals, self._length_correction, self._corner)
        loss, gradient = -log_bleu, -_gradient(self._lists, shares, slopes)
        for cost, anchor in (self._prior_cost, self._prior), (_STEP_COST, self._here):
            loss += cost * np.square(point - anchor).sum()
            gradient += 2 * cost * (point - anchor)
        stretch = np.square(point).sum() - np.square(self._here).sum()
        return loss + _STRETCH_COST * stretch**2, gradient + 4 * _STRETCH_COST * stretch * point

    def _expected(self, point: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
        """The expected statistics, and each translation's share of its sentence."""
        shares = self._fixed_scores.copy()
        return _expect(self._lists, point, shares) + _PSEUDOCOUNT, shares


def _length_ratio(totals: np.ndarray) -> float:
    return totals[REFERENCE_LENGTH] / totals[TOTALS]


def _log_bleu(
    totals: np.ndarray, length_correction: float, corner: float
) -> tuple[float, np.ndarray]:
    """Also returns its derivative by each statistic."""
    matches, ngrams = totals[MATCHES : MATCHES + ORDER], totals[TOTALS : TOTALS + ORDER]
    ratio = _length_ratio(totals) * length_correction
    shortness = (ratio - 1) / corner
    slopes = np.concatenate([1 / (ORDER * matches), -1 / (ORDER * ngrams), [0]])
    slopes[TOTALS] += expit(shortness) * ratio / totals[TOTALS]
    slopes[REFERENCE_LENGTH] -= expit(shortness) * ratio / totals[REFERENCE_LENGTH]
    return np.log(matches / ngrams).mean() - corner * np.logaddexp(0, shortness), slopes


@kernel
def _expect(lists: _Lists, weights: np.ndarray, shares: np.ndarray) -> np.ndarray:
    """`shares` comes in with the scores of the other features, and goes out with the shares."""
    rows, statistics, offsets, sharpnesses = lists
    totals = np.zeros(STATISTIC_COUNT)
    for sentence in range(len(offsets) - 1):
        translations = range(offsets[sentence], offsets[sentence + 1])
        top, mass = -np.inf, 0.0
        for translation in translations:
            shares[translation] += dot(weights, rows, translation)
            top = max(top, shares[translation])
        for translation in translations:
            behind = sharpnesses[sentence] * (top - shares[translation])
            shares[translation] = np.exp(-behind) if behind < _NEGLIGIBLE else 0.0
            mass += shares[translation]
        for translation in translations:
            if shares[translation]:
                share = shares[translation] = shares[translation] / mass
                for k in range(STATISTIC_COUNT):
                    totals[k] += share * statistics[translation, k]
    return totals


@kernel
def _gradient(lists: _Lists, shares: np.ndarray, slopes: np.ndarray) -> np.ndarray:
    """Each feature's covariance with a translation's worth, summed over the sentences."""
    rows, statistics, offsets, sharpnesses = lists
    gradient, worths = np.zeros(rows.shape[1]), np.empty(len(shares))
    for sentence in range(len(offsets) - 1):
        translations = range(offsets[sentence], offsets[sentence + 1])
        mean = 0.0
        for translation in translations:
            if shares[translation]:
                worths[translation] = dot(slopes, statistics, translation)
                mean += shares[translation] * worths[translation]
        for translation in translations:
            if shares[translation]:
                pull = sharpnesses[sentence] * shares[translation] * (worths[translation] - mean)
                for feature in range(len(gradient)):
                    gradient[feature] += pull * rows[translation, feature]
    return gradient
