"""Constraints, in the orders that the decoder is given and in its search."""

import numpy as np
import pytest

from preorder.core.constraints import Constraints
from preorder.core.graphs import Graphs, chains
from preorder.core.ragged import Ragged
from preorder.core.text import Text
from preorder.decode.decoder import Decoder
from preorder.decode.log_linear import LogLinearModel
from preorder.decode.settings import SearchSettings
from tests.decode import brute_force
from tests.decode.random_systems import SOURCE, random_system, random_weights, translate


def random_constraints(random, length):
    spans = set()
    for _ in range(1 + length // 3):
        new = range(*sorted(random.choice(length + 1, 2, replace=False).tolist()))
        shared = [set(new) & set(old) for old in spans]
        if all(
            both in (set(), set(new), set(old)) for both, old in zip(shared, spans, strict=True)
        ):
            spans.add(new)
    spans = sorted(spans - {range(length)}, key=lambda span: (-len(span), span.start))
    return Constraints(
        spans, sorted(random.choice(length, random.integers(4), replace=False).tolist())
    )


def keeps_to(constraints, phrases):
    """By the definitions. A phrase is a list of positions."""
    order = [position for phrase in phrases for position in phrase]
    for span in constraints.spans:
        places = [order.index(position) for position in span]
        if max(places) - min(places) != len(span) - 1:
            return False
        if any(len({position in span for position in phrase}) > 1 for phrase in phrases):
            return False
    if any(len(set(phrase) & set(constraints.ordered)) > 1 for phrase in phrases):
        return False
    return [
        position for position in order if position in constraints.ordered
    ] == constraints.ordered


def test_any_order_is_mended_and_an_allowed_one_is_left_alone():
    random = np.random.default_rng(0)
    for length in random.integers(3, 14, 500).tolist():
        constraints, order = random_constraints(random, length), random.permutation(length).tolist()
        mended = constraints.nearest(order)
        assert sorted(mended) == list(range(length))
        assert keeps_to(constraints, [[position] for position in mended])
        assert (mended == order) == keeps_to(constraints, [[position] for position in order])


def test_fields_are_put_in_order_with_the_words_around_them():
    words, order = "Copy %s to %d hosts".split(), [3, 4, 2, 1, 0]
    mended = Constraints(ordered=[1, 3]).nearest(order)
    assert " ".join(words[position] for position in mended) == "%s %d hosts to Copy"


@pytest.mark.parametrize("seed", range(20))
def test_a_constrained_search_equals_brute_force(tmp_path, seed):
    random = np.random.default_rng(seed)
    phrases, table, lm = random_system(random, tmp_path, "hier-mslr")
    model, words = LogLinearModel(table, lm), list(random.choice(SOURCE, 5))
    constraints, limit = random_constraints(random, 5), seed % 6
    settings = SearchSettings(distortion_limit=limit, stack_size=10_000, table_limit=0)
    decoder = Decoder(model, random_weights(random, model), settings)
    best = {}
    for steps in brute_force.derivations(words, phrases, limit):
        if keeps_to(constraints, [list(range(*span)) for span, _ in steps]):
            output, values = brute_force.score(steps, lm, True)
            total = model.features.vector(values) @ decoder.weights
            best[output] = max(best.get(output, -np.inf), total)
    graphs = Graphs(chains(Ragged.from_rows([range(5)])), None, {0: constraints})
    totals = [values @ decoder.weights for _, values in translate(decoder, words, graphs, 10)]
    assert totals == pytest.approx(sorted(best.values(), reverse=True)[:10], abs=1e-3)


@pytest.mark.parametrize(("stack_size", "limit"), [(1, 2), (1, 7), (3, 60), (20, 4)])
def test_a_pruned_search_always_finishes_within_the_constraints(tmp_path, stack_size, limit):
    random = np.random.default_rng(limit)
    model = LogLinearModel(*random_system(random, tmp_path, "hier-mslr")[1:])
    weights = random_weights(random, model) | {"distortion": [-0.5]}  # it likes to jump
    lengths = random.integers(3, 100, 60).tolist()
    text = Text.from_tokens(list(random.choice(SOURCE, length)) for length in lengths)
    constraints = [random_constraints(random, length) for length in lengths]
    orders = [
        own.nearest(random.permutation(n).tolist())
        for own, n in zip(constraints, lengths, strict=True)
    ]
    graphs = Graphs(chains(Ragged.from_rows(orders)), None, dict(enumerate(constraints)))

    def check(row, derivations):
        sources = derivations.sources[0]
        phrases = [
            sources["position"][sources["phrase"] == n].tolist()
            for n in np.unique(sources["phrase"])
        ]
        return sorted(sources["position"]) == list(range(lengths[row])) and keeps_to(
            constraints[row], phrases
        )

    decoder = Decoder(model, weights, SearchSettings(distortion_limit=limit, stack_size=stack_size))
    assert all(decoder.decode(text, graphs, check))
