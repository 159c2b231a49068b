"""The outer loop: decode the dev set, pool the n-best lists, optimize, and repeat.

N-best lists say little about weights far from those that made them, which is why plain MERT swings.
Here each step stays within a region around the best weights so far, which shrinks after a setback.
"""

import logging
from collections.abc import Callable
from functools import partial
from typing import NamedTuple

import numpy as np

from preorder.core.checkpoints import Arrays, Resume, from_scratch
from preorder.tune.bleu import bleu
from preorder.tune.mert import Region
from preorder.tune.optimizers import OPTIMIZERS
from preorder.tune.pool import Pool
from preorder.tune.settings import TunerSettings

log = logging.getLogger(__name__)

# A weight may move by this share of its size plus the floor, for weights whose sizes sum to 1.
# Changing a sign, which changes even the options that are tried, thus takes several steps.
_FIRST_RADIUS, _FLOOR = 0.5, 0.02
_SHRINKAGE = 0.6
_WORTH_DECODING = 0.05  # BLEU that the pool must promise


class Trial(NamedTuple):
    """Weights, and the BLEU that decoding with them really gave."""

    weights: np.ndarray
    bleu: float


class Tuning(NamedTuple):
    trials: list[Trial]
    best: Trial  # the one to keep
    stopped: str  # why


def tune(
    decode: Callable[[np.ndarray], Pool],
    start: np.ndarray,
    tuned: np.ndarray,
    settings: TunerSettings,
    run: int = 1,
    threads: int = 1,
    resume: Resume = from_scratch,
) -> Tuning:
    """Tune the weights that `tuned` marks. The others keep their values from `start`.

    `decode` lists each sentence's best translation first.
    """
    trials: list[Trial] = []
    pool, weights, radius = Pool.empty(len(start)), _normalized(start, tuned), _FIRST_RADIUS
    optimize, stopped = OPTIMIZERS[settings.optimizer], "reached the limit of iterations"

    def decode_step(weights: np.ndarray) -> Arrays:
        return vars(decode(weights))

    def optimize_step(pool: Pool, best: np.ndarray, radius: float) -> Arrays:
        reach = radius * (np.abs(best) + _FLOOR) * pool.varying_features() * tuned
        random = np.random.default_rng([settings.seed, run, len(trials)])
        region = Region(best - reach, best + reach)
        return {"weights": optimize(pool, best, region, settings.restarts, random, threads)}

    for iteration in range(1, settings.iterations + 1):
        lists = Pool(**resume(f"decode-{iteration}", partial(decode_step, weights)))
        firsts = lists.statistics[lists.offsets[:-1]]
        trials.append(Trial(weights, bleu(firsts.sum(axis=0, dtype=np.int64))))
        pool, best = pool.merged(lists), max(trials, key=lambda trial: trial.bleu)
        log.info("iteration %d: dev BLEU %.2f, pool of %d", iteration, trials[-1].bleu, len(pool))
        if iteration == settings.iterations:
            break
        if best is not trials[-1]:
            radius *= _SHRINKAGE
        step = partial(optimize_step, pool, best.weights, radius)
        weights = _normalized(resume(f"optimize-{iteration}", step)["weights"], tuned)
        if pool.bleu(weights) - pool.bleu(best.weights) < _WORTH_DECODING:
            stopped = "converged"
            break
    return Tuning(trials, best, stopped)


def _normalized(weights: np.ndarray, tuned: np.ndarray) -> np.ndarray:
    return np.where(tuned, weights / (np.abs(weights[tuned]).sum() or 1), weights)
