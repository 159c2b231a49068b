"""Features as data: their weights, further n-gram models, rescoring and the manual's example."""

import re
import sys
from pathlib import Path
from types import ModuleType

import numpy as np
import pytest

from preorder.core.errors import PreorderError
from preorder.decode.decoder import Decoder
from preorder.decode.features import Feature, FeatureList
from preorder.decode.log_linear import LogLinearModel
from preorder.decode.rescoring import NgramRescorer
from preorder.decode.settings import PENALTIES, SearchSettings
from preorder.decode.stateless.registry import STATELESS
from preorder.decode.streams import WordNgrams
from tests.decode import brute_force
from tests.decode.random_systems import SOURCE, random_lm, random_system, random_weights, translate

EXACT = SearchSettings(distortion_limit=2, stack_size=10_000, table_limit=0)
FEATURES = FeatureList([Feature("pair", (0.0, 0.2)), Feature("copied", (1.0,), fixed=(0,))])


@pytest.mark.parametrize(
    ("weights", "message"),
    [
        ({"piar": [1, 2], "copied": [1]}, "`piar` has weights.*Did you mean `pair`"),
        ({"pair": [1], "copied": [1]}, "`pair` needs a list of 2 weights, not of 1"),
        ({"pair": [1, 2, 3], "copied": [1]}, "list of 2 weights, not of 3"),
        ({"pair": [1, np.nan], "copied": [1]}, "must be finite"),
        ({"pair": [1, 2]}, "`copied` are missing"),
    ],
)
def test_wrong_weights_are_refused_by_name(weights, message):
    with pytest.raises(PreorderError, match=message):
        FEATURES.vector(weights)


def test_a_weight_that_starts_at_zero_is_tuned():
    assert FEATURES.tuned.tolist() == [True, True, False]


def best_by_brute_force(decoder, phrases, words, further_values):
    """Each translation's best total."""
    best, model = {}, decoder.model
    for steps in brute_force.derivations(words, phrases, EXACT.distortion_limit):
        output, values = brute_force.score(steps, model.lm, True)
        total = model.features.vector(values | further_values(steps, output)) @ decoder.weights
        best[output] = max(best.get(output, -np.inf), total)
    return best


@pytest.mark.parametrize("count", [1, 5])
@pytest.mark.parametrize("seed", range(4))
def test_any_number_of_language_models_choose_as_brute_force_does(tmp_path, seed, count):
    random = np.random.default_rng(seed)
    phrases, table, lm = random_system(random, tmp_path, "hier-mslr")
    further = {f"lm{number}": random_lm(random) for number in range(count)}
    model = LogLinearModel(table, lm, [WordNgrams(*each) for each in further.items()])
    decoder = Decoder(model, random_weights(random, model), EXACT)
    words = [*random.choice(SOURCE, 3), "unknown"]

    def values(_, output):
        return {name: [brute_force.log_probability(each, output)] for name, each in further.items()}

    best = best_by_brute_force(decoder, phrases, words, values)
    totals = [values @ decoder.weights for _, values in translate(decoder, words, nbest=5)]
    assert totals == pytest.approx(sorted(best.values(), reverse=True)[:5], abs=1e-3)


@pytest.mark.parametrize("seed", range(4))
def test_rescoring_a_complete_list_equals_searching_with_the_model(tmp_path, seed):
    random = np.random.default_rng(seed)
    _, table, lm = random_system(random, tmp_path, "hier-mslr")
    further, words = WordNgrams("further", random_lm(random)), [*random.choice(SOURCE, 2), "new"]
    searching = LogLinearModel(table, lm, [further])
    rescoring = LogLinearModel(table, lm, rescorers=[NgramRescorer(further)])
    weights = random_weights(random, searching) | {"further": [3.0]}

    def results(model):
        decoder = Decoder(model, weights, EXACT)
        return [values @ decoder.weights for _, values in translate(decoder, words, nbest=3)]

    assert results(rescoring) == pytest.approx(results(searching), abs=1e-3)


def test_the_manuals_stateless_feature_is_searched_and_listed(tmp_path, monkeypatch):
    manual = (Path(__file__).parents[2] / "docs" / "architecture.md").read_text()
    section = manual.partition("### A stateless feature")[2]
    source, registration = re.findall(r"```python\n(.*?)```", section, re.DOTALL)[:2]
    ((name, path),) = eval("{" + registration + "}").items()
    module = ModuleType(path)
    exec(source, module.__dict__)
    monkeypatch.setitem(sys.modules, path, module)
    monkeypatch.setitem(STATELESS, name, path)

    random = np.random.default_rng(0)
    phrases, table, lm = random_system(random, tmp_path, "hier-mslr")
    model = LogLinearModel(table, lm, stateless=[*PENALTIES, name])
    decoder = Decoder(model, random_weights(random, model) | {name: [2.0]}, EXACT)
    words = list(random.choice(SOURCE, 4))

    def values(steps, _):
        return {name: [-sum(abs(stop - start - len(entry[0])) for (start, stop), entry in steps)]}

    best = best_by_brute_force(decoder, phrases, words, values)
    found = translate(decoder, words, nbest=20)
    assert any(model.features.named(values)[name][0] for _, values in found)
    totals = [values @ decoder.weights for _, values in found]
    assert totals == pytest.approx(sorted(best.values(), reverse=True)[:20], abs=1e-3)
