import numpy as np
import pytest

from preorder.core.checkpoints import checkpoints
from preorder.tune.courses import FollowBest, FollowLatest, Trial
from preorder.tune.loop import tune
from preorder.tune.optimizers import OPTIMIZERS
from preorder.tune.settings import TunerSettings
from tests.tune.toy_lists import FLAT, TUNED, toy_decoder, toy_problem


@pytest.fixture(params=OPTIMIZERS)
def settings(request):
    return TunerSettings(optimizer=request.param)


def path(tuning):
    return np.array([trial.weights for trial in tuning.trials])


def test_tuning_improves_and_ignores_threads(settings):
    one, many = (tune(toy_decoder(), FLAT, TUNED, settings, threads=n) for n in (1, 4))
    assert one.best.bleu > one.trials[0].bleu + 5
    assert np.array_equal(path(one), path(many))


def test_the_weights_kept_were_decoded_and_the_untuned_one_stays(settings):
    decode = toy_decoder()
    tuning = tune(decode, FLAT, TUNED, settings)
    assert decode(tuning.best.weights).bleu(tuning.best.weights) == tuning.best.bleu
    assert any(trial is tuning.best for trial in tuning.trials)
    assert (path(tuning)[:, ~TUNED] == FLAT[~TUNED]).all()


def test_each_run_has_its_own_random_numbers(settings):
    first, second = (tune(toy_decoder(), FLAT, TUNED, settings, run) for run in (1, 2))
    assert not np.array_equal(path(first), path(second))


def test_the_default_converges_to_one_place_whatever_the_seed():
    decode = toy_decoder(sentences=200)
    runs = [tune(decode, FLAT, TUNED, TunerSettings(), run) for run in range(1, 5)]
    assert {tuning.stopped for tuning in runs} == {"converged"}
    assert np.ptp([tuning.best.weights for tuning in runs], axis=0).max() < 0.005


def test_weights_that_all_start_at_zero_are_tuned(settings):
    tuning = tune(toy_decoder(), np.zeros(len(FLAT)), TUNED, settings)
    assert tuning.best.bleu > tuning.trials[0].bleu + 5


def test_constant_features_leave_the_weights_as_they_are(settings):
    tuning = tune(toy_decoder(constant_features=True), FLAT, TUNED, settings)
    assert tuning.stopped == "no tuned feature tells translations apart"
    assert tuning.best.weights[TUNED] == pytest.approx(FLAT[TUNED] / 3)


def test_a_dev_set_without_a_match_leaves_the_weights_finite(settings):
    def decode(weights):
        lists = toy_decoder()(weights)
        lists.statistics[:, :4] = 0
        return lists

    tuning = tune(decode, FLAT, TUNED, settings)
    assert "finite" not in tuning.stopped
    assert np.isfinite(path(tuning)).all()


def test_weights_that_are_not_finite_are_never_decoded(monkeypatch):
    broken = OPTIMIZERS["mert"]._replace(optimize=lambda problem: problem.weights * np.nan)
    monkeypatch.setitem(OPTIMIZERS, "mert", broken)
    tuning = tune(toy_decoder(), FLAT, TUNED, TunerSettings())
    assert (len(tuning.trials), tuning.stopped) == (1, "the optimizer's weights were not finite")


def test_a_run_that_is_cut_short_says_so():
    tuning = tune(toy_decoder(), FLAT, TUNED, TunerSettings(iterations=2))
    assert (len(tuning.trials), tuning.stopped) == (2, "reached the limit of iterations")


@pytest.mark.parametrize(
    ("last", "kept", "stopped"),
    [(29.8, 29.8, "converged"), (28.0, 30.0, "converged below an earlier iteration")],
)
def test_settled_weights_are_kept_unless_clearly_worse(last, kept, stopped):
    problem = toy_problem(0)
    trials = [Trial(FLAT, 30.0), Trial(problem.weights, last)]
    assert FollowLatest().ending(trials, problem, problem.weights + 0.01) is None
    ending = FollowLatest().ending(trials, problem, problem.weights + 0.001)
    assert (ending.best.bleu, ending.stopped) == (kept, stopped)


def test_each_setback_shrinks_the_steps_around_the_best_weights():
    centre, radius = FollowBest().next_step([Trial(FLAT, bleu) for bleu in (20, 19, 22, 21)])
    assert (centre.bleu, radius) == (22, pytest.approx(0.5 * 0.6**2))


def test_interrupted_tuning_goes_on_where_it_stopped(tmp_path, settings):
    decode, calls = toy_decoder(), []

    def dies_once(weights):
        calls.append(weights)
        if len(calls) == 2:
            raise KeyboardInterrupt
        return decode(weights)

    def attempt():
        with checkpoints(tmp_path / "weights", []) as resume:
            return tune(dies_once, FLAT, TUNED, settings, resume=resume)

    with pytest.raises(KeyboardInterrupt):
        attempt()
    resumed, whole = attempt(), tune(decode, FLAT, TUNED, settings)
    assert np.array_equal(path(resumed), path(whole))
    assert len(calls) == len(whole.trials) + 1
    assert not list(tmp_path.iterdir())
