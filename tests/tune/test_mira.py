import numpy as np
import pytest

from preorder.tune import mira
from preorder.tune.bleu import REFERENCE_LENGTH, STATISTIC_COUNT, bleu
from preorder.tune.loop import tune
from preorder.tune.optimizers import OPTIMIZERS
from preorder.tune.settings import TunerSettings
from tests.tune.toy_lists import TUNED, toy_decoder, toy_problem


def plain_mira(pool, weights, moving, orders):
    background, history = np.ones(STATISTIC_COUNT), []
    for order in orders:
        for sentence in order:
            features = pool.features.T[pool.sentences == sentence].astype(float)
            statistics = pool.statistics[pool.sentences == sentence]
            gains = np.array([bleu(s) / 100 * s[REFERENCE_LENGTH] for s in background + statistics])
            hope, fear = (np.argmax(features @ weights + sign * gains) for sign in (1, -1))
            difference = features[hope] - features[fear]
            loss = gains[hope] - gains[fear] - weights @ difference
            if loss > 0:
                difference *= moving
                step = min(mira.LONGEST_STEP, loss / (difference @ difference))
                weights = weights + step * difference
            background = mira.DECAY * background + statistics[hope]
            history.append(weights)
        yield np.mean(history, axis=0)


@pytest.mark.parametrize("seed", range(6))
def test_mira_equals_a_plain_version(seed):
    problem = toy_problem(seed)
    pool, start = problem.pool, problem.weights
    pool.features[:] *= [1, 10][seed % 2]  # large differences give steps below the longest
    orders = np.array([problem.random.permutation(pool.sentence_count) for _ in range(3)])
    expected = np.array(list(plain_mira(pool, start, TUNED, orders)))
    assert np.abs(expected - start).max() > 0.05
    assert mira.mean_weights(pool, start, TUNED, orders) == pytest.approx(expected)


def test_mira_finds_the_one_useful_feature_among_hundreds():
    start = np.r_[np.zeros(299), 1.0]
    decode, everything = toy_decoder(features=300, sentences=200), np.ones(300, bool)
    tuning = tune(decode, start, everything, TunerSettings(optimizer="mira"))
    assert np.abs(tuning.best.weights).argmax() == 0
    assert tuning.best.bleu > tuning.trials[0].bleu + 5


@pytest.mark.parametrize("name", OPTIMIZERS)
def test_a_step_gains_and_stays_in_its_region(name):
    problem = toy_problem(0)
    weights = OPTIMIZERS[name].optimize(problem)
    assert weights == pytest.approx(np.clip(weights, *problem.region))
    assert problem.pool.bleu(weights) > problem.pool.bleu(problem.weights)
