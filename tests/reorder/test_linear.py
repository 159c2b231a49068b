import subprocess
import sys
from dataclasses import replace

import numpy as np
import pytest

from preorder.core.links import links_from_rows
from preorder.reorder.settings import LinearSettings, SampleSettings
from preorder.reorder.swap import linear
from preorder.reorder.swap.labelling import label_pairs
from preorder.reorder.swap.linear_training import list_templates, thin, train
from preorder.reorder.swap.samples import SampleTraining
from tests.reorder.toy import verb_final, verb_final_samples, verb_final_training


@pytest.mark.parametrize(
    ("features", "fitted_pairs"), [("extended", 600), ("extended", 100_000), ("paper", 100_000)]
)
def test_regression_learns_a_verb_final_order(tmp_path, features, fitted_pairs):
    training = verb_final_samples(300, SampleSettings(features=features))
    model = train(training, LinearSettings(fitted_pairs=fitted_pairs))
    model.save(tmp_path / "model")
    unseen, expected = verb_final(50, seed=1)
    assert linear.load(tmp_path / "model").orders(unseen, threads=2).to_lists() == expected
    assert model.weights.values.all()


def test_log_odds_sum_the_weights_of_the_conjunctions_present():
    samples = verb_final_samples(20).samples
    random, templates = np.random.default_rng(0), list_templates(samples.space)
    present = [
        [
            (number, *(row[column] if column != linear.NO_FEATURE else 0 for column in template))
            for number, template in enumerate(templates)
        ]
        for row in samples.features.tolist()
    ]
    weights = {each: random.normal() for row in present[::2] for each in row}
    keys = np.array(list(weights)) @ (1 << np.array([48, 32, 16, 0]))
    values, bias = np.float32(list(weights.values())), np.float32([0.5])
    model = linear.SwapRegression(samples.space, linear.Weights(templates, keys, values, bias))
    expected = [0.5 + sum(weights.get(each, 0) for each in row) for row in present]
    assert model.log_odds(samples.features) == pytest.approx(expected, abs=1e-4)


def test_thinning_keeps_each_label_s_share_of_the_weight():
    samples = verb_final_samples(1000).samples
    thinned = thin(samples, 2000, seed=0)
    assert len(thinned.swapped) == 2000
    whole, part = (np.average(each.swapped, weights=each.weights) for each in (samples, thinned))
    assert part == pytest.approx(whole, abs=0.02)


@pytest.mark.parametrize("count", [1, 40])
@pytest.mark.parametrize("way", [1, -1], ids=["monotone", "reversed"])
def test_corpus_with_one_label_gives_that_order(tmp_path, count, way):
    training = verb_final_training(count)
    orders = [list(range(length))[::way] for length in training.source.words.sentences.lengths]
    links = links_from_rows(enumerate(order) for order in orders)
    samples = label_pairs(replace(training, links=links), LinearSettings().samples)
    train(SampleTraining(samples), LinearSettings()).save(tmp_path / "model")
    assert linear.load(tmp_path / "model").orders(training.source).to_lists() == orders


def test_preordering_needs_no_scikit_learn():
    check = "import sys, preorder.reorder.swap.linear; sys.exit('sklearn' in sys.modules)"
    assert subprocess.run([sys.executable, "-c", check]).returncode == 0
