"""Training the L1-regularized logistic regression of Jehl et al. (2014) with LIBLINEAR."""

import logging
import warnings

import numpy as np
from scipy.sparse import csr_array
from sklearn.linear_model import LogisticRegression

from preorder.reorder.settings import LinearSettings
from preorder.reorder.swap.features import FeatureSpace
from preorder.reorder.swap.linear import NO_FEATURE, SwapRegression, Weights, conjunctions
from preorder.reorder.swap.samples import Samples, SampleTraining

log = logging.getLogger(__name__)

# Features are named place.kind. `this` and `that` stand for left and right, both ways round.
_CONJUNCTIONS = """
    left.label right.label
    left.tag right.tag
    left.word right.word
    left_shape.number right_shape.number
    left_last.word right_first.word
    left_first.class right_first.class
    left_last.class right_last.class
    this.label that.tag
    this.label that.word
    this.label that_first.word
    this.label that_last.word
    this.label that_outside.word
    this.label this_outside.word
    this_first.word that.tag
    parent.word this.label
    parent.word this_first.word
    left.label right.label parent.word
    left.label right.label parent.class
    left.label right.label parent.tag
    left.label right.label parent.label
    left.label right.label between.label
    left.label right.label gap.number
    left.label right.label this.tag
    left.label right.label this.word
    left.label right.label this_first.word
    left.label right.label this_first.class
    left.label right.label this_last.class
    left.label right.label this_shape.number
    left.tag right.tag parent.label
    left.tag right.tag distance.number
    this.label this_first.word parent.class
    this.label this_first.class this_last.class
"""


def list_templates(space: FeatureSpace) -> np.ndarray:
    """Each feature alone, then the conjunctions that the space allows, as rows of three columns."""
    columns = {name: column for column, name in enumerate(space.names)}
    lines = dict.fromkeys(
        line.replace("this", this).replace("that", that)
        for line in [*columns, *_CONJUNCTIONS.strip().splitlines()]
        for this, that in (("left", "right"), ("right", "left"))
    )
    possible = (names for names in map(str.split, lines) if set(names) <= columns.keys())
    rows = [[columns[name] for name in names] for names in possible]
    return np.array([row + [NO_FEATURE] * (3 - len(row)) for row in rows])


def train(training: SampleTraining, settings: LinearSettings) -> SwapRegression:
    return _fit(thin(training.samples, settings.fitted_pairs, settings.seed), settings)


def thin(samples: Samples, limit: int, seed: int) -> Samples:
    """Priority sampling: keep `limit` samples, the heavy ones first, weighted to stand for all."""
    if len(samples.weights) <= limit:
        return samples
    priorities = samples.weights / (1 - np.random.default_rng(seed).random(len(samples.weights)))
    threshold = np.partition(priorities, -limit - 1)[-limit - 1]
    kept = priorities > threshold
    weights = np.maximum(samples.weights[kept], threshold)
    return Samples(
        samples.space, samples.features[kept], samples.swapped[kept], weights / weights.mean()
    )


def _fit(samples: Samples, settings: LinearSettings) -> SwapRegression:
    templates = list_templates(samples.space)
    keys, matrix = _indicators(templates, samples.features, settings.min_count)
    if len(keys) and samples.swapped.any() and not samples.swapped.all():
        warnings.filterwarnings("ignore", "The solver 'liblinear' was deprecated", FutureWarning)
        regression = LogisticRegression(
            alpha=1 / settings.cost,
            l1_ratio=1,
            solver="liblinear",
            tol=settings.tolerance,
            random_state=settings.seed,
        ).fit(matrix, samples.swapped, samples.weights)
        values, bias = regression.coef_[0], regression.intercept_
    else:  # LIBLINEAR needs a feature and both labels; without them, the majority decides
        values = np.zeros(len(keys))
        bias = np.average(2 * samples.swapped - 1, weights=samples.weights, keepdims=True)
    used = values != 0
    log.info("%d of %d conjunctions have a weight", used.sum(), len(keys))
    weights = Weights(
        templates, keys[used], values[used].astype(np.float32), bias.astype(np.float32)
    )
    return SwapRegression(samples.space, weights)


def _indicators(
    templates: np.ndarray, features: np.ndarray, min_count: int
) -> tuple[np.ndarray, csr_array]:
    """The keys of the frequent conjunctions, and a matrix of which samples have which."""
    columns = np.empty((len(templates), len(features)), np.int32)  # -1 for a rare conjunction
    frequent_keys: list[np.ndarray] = []
    for template in range(len(templates)):
        keys, found, counts = np.unique(
            conjunctions(templates, template, features), return_inverse=True, return_counts=True
        )
        frequent, first = counts >= min_count, sum(map(len, frequent_keys))
        columns[template] = np.where(frequent, first + np.cumsum(frequent) - 1, -1)[found]
        frequent_keys.append(keys[frequent])
    keys, present = np.concatenate(frequent_keys), columns.T >= 0
    offsets = np.append(0, np.cumsum(present.sum(axis=1))).astype(np.int32)
    contents = (np.ones(offsets[-1], np.float32), columns.T[present], offsets)
    return keys, csr_array(contents, shape=(len(features), len(keys)))
