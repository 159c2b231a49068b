"""The outer loop: decode the dev set, pool the n-best lists, optimize, and repeat.

N-best lists say little about weights far from those that made them, so each step stays within a
region around weights that were decoded.
"""

import logging
from collections.abc import Callable
from functools import partial

import numpy as np

from preorder.core.checkpoints import Arrays, Resume, from_scratch
from preorder.tune.bleu import bleu
from preorder.tune.courses import Trial, Tuning, highest
from preorder.tune.optimizers import OPTIMIZERS
from preorder.tune.pool import Pool
from preorder.tune.problem import Problem, Region
from preorder.tune.settings import TunerSettings

log = logging.getLogger(__name__)

# A weight may move by a share of its size plus this floor, for weights whose sizes sum to 1.
# Changing a sign, which changes even the options that are tried, thus takes several steps.
_FLOOR = 0.02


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
    optimizer = OPTIMIZERS[settings.optimizer]
    restarts = optimizer.restarts if settings.restarts is None else settings.restarts
    trials: list[Trial] = []
    pool, weights, course = Pool.empty(len(start)), _normalized(start, tuned), optimizer.course

    def decode_step(weights: np.ndarray) -> Arrays:
        return vars(decode(weights))

    def optimize_step(problem: Problem) -> Arrays:
        return {"weights": optimizer.optimize(problem)}

    for iteration in range(1, settings.iterations + 1):
        lists = Pool(**resume(f"decode-{iteration}", partial(decode_step, weights)))
        firsts = lists.statistics[lists.offsets[:-1]]
        trials.append(Trial(weights, bleu(firsts.sum(axis=0, dtype=np.int64))))
        pool = pool.merged(lists)
        log.info("iteration %d: dev BLEU %.2f, pool of %d", iteration, trials[-1].bleu, len(pool))
        if iteration == settings.iterations:
            break

        (centre, _), radius = course.next_step(trials)
        reach = radius * (np.abs(centre) + _FLOOR) * pool.varying_features() * tuned
        if not reach.any():
            return Tuning(trials, highest(trials), "no tuned feature tells translations apart")
        region = Region(centre - reach, centre + reach)
        random = np.random.default_rng([settings.seed, run, iteration])
        problem = Problem(pool, centre, start, region, restarts, random, threads)
        proposed = resume(f"optimize-{iteration}", partial(optimize_step, problem))["weights"]
        if not np.isfinite(proposed).all():
            return Tuning(trials, highest(trials), "the optimizer's weights were not finite")
        weights = _normalized(proposed, tuned)
        if ending := course.ending(trials, problem, weights):
            return ending
    return Tuning(trials, highest(trials), "reached the limit of iterations")


def _normalized(weights: np.ndarray, tuned: np.ndarray) -> np.ndarray:
    return np.where(tuned, weights / (np.abs(weights[tuned]).sum() or 1), weights)
