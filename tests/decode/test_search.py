import itertools

import numpy as np
import pytest

from preorder.core.errors import PreorderError
from preorder.core.graphs import Graphs, chains
from preorder.core.ragged import Ragged
from preorder.core.text import Text
from preorder.decode.decoder import Decoder
from preorder.decode.log_linear import LogLinearModel
from preorder.decode.settings import SearchSettings
from tests.decode import brute_force
from tests.decode.random_systems import SOURCE, random_system, random_weights, translate


@pytest.mark.parametrize("reordering", ["hier-mslr", "wbe-msd", "none"])
@pytest.mark.parametrize("seed", range(12))
def test_nbest_equals_brute_force(tmp_path, seed, reordering):
    random = np.random.default_rng(seed)
    phrases, table, lm = random_system(random, tmp_path, reordering)
    model = LogLinearModel(table, lm)
    weights = model.features.vector(random_weights(random, model))
    words, limit = [*random.choice(SOURCE, 4), "unknown"], seed % 6
    random.shuffle(words)
    best = {}
    for steps in brute_force.derivations(words, phrases, limit):
        output, values = brute_force.score(steps, lm, reordering == "hier-mslr")
        best[output] = max(best.get(output, -np.inf), model.features.vector(values) @ weights)

    settings = SearchSettings(distortion_limit=limit, stack_size=10_000, table_limit=0)
    decoder = Decoder(model, model.features.named(weights), settings)
    count = (60, 10_000)[seed // 6]
    found = translate(decoder, words, nbest=count)

    totals = [values @ weights for _, values in found]
    assert totals == pytest.approx(sorted(best.values(), reverse=True)[:count], abs=1e-3)
    assert totals == pytest.approx([best[output] for output, _ in found], abs=1e-3)
    assert translate(decoder, words)[0][0] == found[0][0]


@pytest.mark.parametrize("stack_size", [1, 3, 50])
def test_pruned_search_is_legal_and_ignores_threads_and_neighbours(tmp_path, stack_size):
    random = np.random.default_rng(stack_size)
    model = LogLinearModel(*random_system(random, tmp_path, "hier-mslr")[1:])
    weights = model.features.vector(random_weights(random, model))
    text = Text.from_tokens(list(random.choice(SOURCE, n)) for n in random.integers(1, 90, 40))
    settings = SearchSettings(distortion_limit=6, stack_size=stack_size)
    decoder = Decoder(model, model.features.named(weights), settings)

    def phrases_used(_, derivations):
        groups = itertools.groupby(derivations.sources[0].tolist(), key=lambda word: word[1])
        spans = [[position for position, *_ in group] for _, group in groups]
        return [(span[0], span[-1] + 1) for span in spans]

    graphs = Graphs(chains(text.sentences.positions()))
    together = list(decoder.decode(text, graphs, phrases_used, threads=4))
    for row, spans in enumerate(together):
        assert brute_force.is_legal(spans, 6)
        assert sum(stop - start for start, stop in spans) == text.sentences.lengths[row]
        alone = range(row, row + 1)
        assert list(decoder.decode(text.take(alone), graphs.take(alone), phrases_used)) == [spans]


def test_graphs_of_other_sentences_are_refused(tmp_path):
    model = LogLinearModel(*random_system(np.random.default_rng(0), tmp_path, "none")[1:])
    weights = model.features.start
    decoder = Decoder(model, model.features.named(weights), SearchSettings())
    with pytest.raises(PreorderError, match="other sentences"):
        translate(decoder, ["a", "b"], Graphs(chains(Ragged.from_rows([[0, 1, 2]]))))
