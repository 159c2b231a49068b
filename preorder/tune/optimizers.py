"""The optimizers that `tuning.optimizer` can name."""

from collections.abc import Callable
from typing import NamedTuple

import numpy as np

from preorder.tune import mert, mira, plain_mert
from preorder.tune.courses import Course, FollowBest, FollowLatest
from preorder.tune.problem import Problem


class Optimizer(NamedTuple):
    optimize: Callable[[Problem], np.ndarray]
    course: Course
    restarts: int = 0  # unless the settings say


OPTIMIZERS = {
    "mert": Optimizer(mert.optimize, FollowLatest(), restarts=1),
    "plain-mert": Optimizer(plain_mert.optimize, FollowBest(), restarts=7),
    "mira": Optimizer(mira.optimize, FollowBest()),
}
