"""Where options come from, which of them are tried, and the cache that keeps them."""

import numpy as np
import pytest

from preorder.decode import option_cache
from preorder.decode.decoder import Decoder
from preorder.decode.log_linear import LogLinearModel
from preorder.decode.settings import SearchSettings
from preorder.decode.sources.table import TableSource
from preorder.lm.lookup import NO_CONTEXT
from tests.decode import brute_force
from tests.decode.random_systems import SOURCE, random_system, random_weights, translate
from tests.kernels import advance


def exact(limit=2, table_limit=0):
    return SearchSettings(distortion_limit=limit, stack_size=10_000, table_limit=table_limit)


def estimate(entry, lm, weights):
    """What ranks a phrase's options: its scores, best orientations, and words out of context."""
    target, scores, orientations = entry
    state, alone = NO_CONTEXT, 0.0
    for token in lm.encode(list(target)).tolist():
        step, state = advance(lm.automaton, int(state), token)
        alone += step
    moves = np.multiply(orientations, weights["reordering"])
    return (
        np.dot(scores, weights["translation"])
        + moves[:4].max()
        + moves[4:].max()
        + alone * weights["language_model"][0]
        - len(target) * weights["word_penalty"][0]
    )


@pytest.mark.parametrize("seed", range(8))
def test_the_table_limit_keeps_the_options_with_the_best_estimates(tmp_path, seed):
    random = np.random.default_rng(seed)
    phrases, table, lm = random_system(random, tmp_path, "hier-mslr")
    model, words = LogLinearModel(table, lm), list(random.choice(SOURCE, 4))
    weights = random_weights(random, model)
    kept = {
        source: [max(entries, key=lambda entry: estimate(entry, lm, weights))]
        for source, entries in phrases.items()
    }
    expected = {
        brute_force.score(steps, lm, True)[0] for steps in brute_force.derivations(words, kept, 0)
    }
    limited, whole = (
        {output for output, _ in translate(Decoder(model, weights, exact(0, n)), words, nbest=500)}
        for n in (1, 0)
    )
    assert limited == expected
    assert limited < whole or not any(len(phrases.get((word,), [])) > 1 for word in words)


@pytest.mark.parametrize("seed", range(6))
def test_a_second_table_offers_its_options_under_its_own_weights(tmp_path, seed):
    random = np.random.default_rng(seed)
    first, table, lm = random_system(random, tmp_path, "hier-mslr")
    second, other, _ = random_system(random, tmp_path, "hier-mslr")
    model = LogLinearModel(table, lm, sources=[TableSource(other, "other")])
    weights, words = random_weights(random, model), list(random.choice(SOURCE, 4))
    # Scaled so, the second table's scores count under the first's weights as under its own.
    ratio = np.divide(weights["other"], weights["translation"])
    both = {source: list(entries) for source, entries in first.items()}
    for source, entries in second.items():
        both.setdefault(source, []).extend((t, scores * ratio, o) for t, scores, o in entries)
    decoder = Decoder(model, weights, exact())
    best = max(
        model.features.vector(brute_force.score(steps, lm, True)[1] | {"other": [0] * 4})
        @ decoder.weights
        for steps in brute_force.derivations(words, both, 2)
    )
    assert translate(decoder, words)[0][1] @ decoder.weights == pytest.approx(best, abs=1e-3)


@pytest.mark.parametrize(("capacity", "directory"), [(4, 1 << 15), (1 << 17, 2), (4, 3)])
def test_a_full_cache_changes_no_result(tmp_path, monkeypatch, capacity, directory):
    random = np.random.default_rng(0)
    model = LogLinearModel(*random_system(random, tmp_path, "hier-mslr")[1:])
    weights = random_weights(random, model)
    sentences = [list(random.choice(SOURCE, n)) for n in random.integers(1, 12, 30)]

    def results(decoder_for):
        lists = (translate(decoder_for(), words, nbest=3) for words in sentences)
        return [[(output, values.tolist()) for output, values in found] for found in lists]

    expected = results(lambda: Decoder(model, weights, SearchSettings()))  # each with a new cache
    monkeypatch.setattr(option_cache, "CAPACITY", capacity)
    monkeypatch.setattr(option_cache, "DIRECTORY_SIZE", directory)
    decoder = Decoder(model, weights, SearchSettings())
    assert results(lambda: decoder) == expected
    if capacity == 4:  # it holds one sentence's options, not those of all
        assert len(decoder._borrow_cache().options.records) < 200
