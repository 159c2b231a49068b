import itertools

import numpy as np
import pytest

from preorder.tune.bleu import bleu
from preorder.tune.line_search import line_search
from tests.tune.toy_lists import random_statistics


@pytest.mark.parametrize("seed", range(30))
def test_line_search_equals_brute_force(seed):
    random = np.random.default_rng(seed)
    sentences, each, reach = 6, 9, [0.3, 3.0, 1e4][seed % 3]
    statistics = random_statistics(random, sentences, each)
    scores = random.normal(size=(sentences, each))
    # Counting features give many parallel lines.
    slopes = random.integers(-2, 3, scores.shape) if seed % 2 else random.normal(size=scores.shape)
    slopes = slopes.astype(np.float32)
    offsets = np.arange(sentences + 1) * each

    def bleu_at(step):
        chosen = offsets[:-1] + (scores + step * slopes.astype(float)).argmax(axis=1)
        return bleu(statistics[chosen].sum(axis=0))

    crossings = [
        (scores[row, a] - scores[row, b]) / (float(slopes[row, b]) - float(slopes[row, a]))
        for row in range(sentences)
        for a, b in itertools.combinations(range(each), 2)
        if slopes[row, a] != slopes[row, b]
    ]
    points = sorted({-reach, reach, *(x for x in crossings if abs(x) < reach)})
    expected = max(bleu_at((a + b) / 2) for a, b in itertools.pairwise(points))

    step, value = line_search(scores.ravel(), slopes.ravel(), offsets, statistics, -reach, reach)
    assert value == pytest.approx(expected)
    assert bleu_at(step) == pytest.approx(expected)
