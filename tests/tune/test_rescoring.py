import numpy as np
import pytest

from preorder.decode.features import Feature, FeatureList
from preorder.tune.pool import Pool
from preorder.tune.rescoring import tune_rescorer
from preorder.tune.settings import TunerSettings
from tests.tune.toy_lists import FLAT, toy_decoder

RESCORER = Feature("rescorer", (0.3,))
FEATURES = FeatureList([RESCORER, Feature("others", tuple(FLAT[1:]), fixed=(len(FLAT) - 2,))])
SEARCHED = np.append(0, FLAT[1:])


def test_the_searchs_weights_stay_and_the_reported_score_is_real():
    lists = toy_decoder()(SEARCHED)  # whose first feature hints at the quality
    best = tune_rescorer(lists, SEARCHED, FEATURES, RESCORER, TunerSettings()).best
    assert best.weights[1:].tolist() == SEARCHED[1:].tolist()
    assert best.bleu == pytest.approx(lists.bleu(best.weights))
    assert best.bleu > lists.bleu(SEARCHED) + 5


def test_a_rescorer_that_changes_nothing_gets_no_weight():
    lists = toy_decoder()(SEARCHED)
    lists = Pool(lists.sentences, lists.features * (SEARCHED != 0)[:, None], lists.statistics)
    tuning = tune_rescorer(lists, SEARCHED, FEATURES, RESCORER, TunerSettings())
    assert (tuning.best.weights[0], tuning.stopped) == (0, "found no gain in rescoring")
