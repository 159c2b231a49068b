"""Made-up translations for the tuner's tests."""

import numpy as np

from preorder.core.ragged import Ragged
from preorder.tune.bleu import count_matches
from preorder.tune.pool import Pool
from preorder.tune.problem import Problem, Region

FLAT = np.array([0.2] * 10 + [-1.0, 1.0])
TUNED = np.arange(len(FLAT)) < 11


def random_sentences(random, count):
    return [random.integers(0, 4, random.integers(4, 12)).tolist() for _ in range(count)]


def random_statistics(random, sentences, each):
    lists = (random_sentences(random, each + 1) for _ in range(sentences))
    rows = [count_matches(Ragged.from_rows(one[1:]), Ragged.from_rows(one[:1])) for one in lists]
    return np.concatenate(rows)


def toy_decoder(constant_features=False, features=len(FLAT), sentences=40):
    """Lists the 10 best of 60 fixed translations, whose first feature hints at their quality."""
    random = np.random.default_rng(0)
    statistics = random_statistics(random, sentences, 60)
    values = random.normal(size=(features, len(statistics))).astype(np.float32)
    values[0] += 8 * statistics[:, 1] / statistics[:, 5]
    values[len(FLAT) - 1] *= 0.1
    values *= not constant_features

    def decode(weights):
        scores = np.einsum("f,ft->t", weights, values).reshape(sentences, 60)
        ranks = np.argsort(-scores, axis=1, kind="stable")[:, :10]
        chosen = (ranks + 60 * np.arange(sentences)[:, None]).ravel()
        return Pool(chosen // 60, values.take(chosen, axis=1), statistics[chosen])

    return decode


def toy_problem(seed):
    random = np.random.default_rng(seed)
    weights = FLAT + random.normal(0, 0.1, len(FLAT)) * TUNED
    region = Region(weights - 0.2 * TUNED, weights + 0.2 * TUNED)
    return Problem(toy_decoder()(weights), weights, FLAT, region, 2, random, 1)
