import numpy as np
import pytest
from scipy.optimize import approx_fprime
from scipy.special import softmax

from preorder.tune import mert
from preorder.tune.bleu import bleu
from tests.tune.toy_lists import TUNED, toy_problem


@pytest.mark.parametrize("seed", range(5))
def test_the_gradient_equals_finite_differences(seed):
    problem = toy_problem(seed)
    objective = mert.Objective(problem, 3.0)
    point = objective.point(problem.starting_points()[1])
    expected = approx_fprime(point, lambda point: objective(point)[0], 1e-7)
    assert objective(point)[1] == pytest.approx(expected, abs=1e-3)


@pytest.mark.parametrize("seed", range(5))
def test_the_loss_is_the_bleu_of_the_expected_statistics(seed):
    problem = toy_problem(seed)
    problem = problem._replace(prior=problem.weights)  # so that staying costs nothing
    pool, weights = problem.pool, problem.weights
    lengths = pool.statistics[:, -1] = 5 + pool.sentences % 2  # too short for a brevity penalty
    scores = 3 * 5.5 / lengths * (weights @ pool.features) / np.linalg.norm(weights[TUNED])
    shares = softmax(scores.reshape(pool.sentence_count, -1), axis=1).ravel()

    objective = mert.Objective(problem, 3.0)
    loss = objective(objective.point(weights))[0]
    assert 100 * np.exp(-loss) == pytest.approx(bleu(shares @ pool.statistics + 0.1), rel=1e-4)


def test_a_very_sharp_surface_is_bleu_itself():
    problem = toy_problem(0)
    problem.pool.statistics[:, -1] += 5  # a brevity penalty
    objective = mert.Objective(problem._replace(prior=problem.weights), 1e6)
    loss = objective(objective.point(problem.weights))[0]
    assert 100 * np.exp(-loss) == pytest.approx(problem.pool.bleu(problem.weights), rel=0.01)
