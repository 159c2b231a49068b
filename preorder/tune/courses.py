"""Where each step of tuning starts, how far it may go, when to stop, and which weights to keep."""

from collections.abc import Sequence
from typing import NamedTuple, Protocol

import numpy as np

from preorder.tune.problem import Problem

_FIRST_RADIUS, _SHRINKAGE = 0.5, 0.6
_WORTH_DECODING = 0.05  # BLEU that the pool must promise
_SETTLED = 0.03  # the sum of the weights' changes, where their sizes sum to 1
_LUCK = 0.02  # the share by which dev BLEU differs between weights that are as good as each other


class Trial(NamedTuple):
    """Weights, and the BLEU that decoding with them really gave."""

    weights: np.ndarray
    bleu: float


class Tuning(NamedTuple):
    trials: list[Trial]
    best: Trial  # the one to keep
    stopped: str  # why


class Course(Protocol):
    def next_step(self, trials: Sequence[Trial]) -> tuple[Trial, float]:
        """The trial to improve on, and the share of its size by which a weight may move."""

    def ending(self, trials: list[Trial], problem: Problem, proposed: np.ndarray) -> Tuning | None:
        """The result, if the proposed weights are not worth decoding."""


def highest(trials: Sequence[Trial]) -> Trial:
    return max(trials, key=lambda trial: trial.bleu)


class FollowLatest:
    """For an optimizer whose answers settle. The rise and fall of dev BLEU, mostly luck, is not
    allowed to steer."""

    def next_step(self, trials: Sequence[Trial]) -> tuple[Trial, float]:
        return trials[-1], _FIRST_RADIUS

    def ending(self, trials: list[Trial], problem: Problem, proposed: np.ndarray) -> Tuning | None:
        if np.abs(proposed - problem.weights).sum() >= _SETTLED:
            return None
        if trials[-1].bleu < (1 - _LUCK) * highest(trials).bleu:
            return Tuning(trials, highest(trials), "converged below an earlier iteration")
        return Tuning(trials, trials[-1], "converged")


class FollowBest:
    """For an optimizer whose answers swing. Each setback shrinks the steps."""

    def next_step(self, trials: Sequence[Trial]) -> tuple[Trial, float]:
        radius = _FIRST_RADIUS
        for count in range(1, len(trials)):
            if trials[count].bleu <= highest(trials[:count]).bleu:
                radius *= _SHRINKAGE
        return highest(trials), radius

    def ending(self, trials: list[Trial], problem: Problem, proposed: np.ndarray) -> Tuning | None:
        if problem.pool.bleu(proposed) - problem.pool.bleu(problem.weights) >= _WORTH_DECODING:
            return None
        return Tuning(trials, highest(trials), "found no gain near the best weights")
