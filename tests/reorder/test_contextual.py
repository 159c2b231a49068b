import subprocess
import sys
from dataclasses import replace
from itertools import combinations, product

import numpy as np
import pytest
import torch

from preorder.classes.induction import induce_classes
from preorder.classes.settings import ClassSettings
from preorder.core.errors import PreorderError
from preorder.core.links import links_from_rows
from preorder.core.ragged import Ragged
from preorder.core.text import Text
from preorder.networks.weights import pack
from preorder.reorder.contextual.bracketing import (
    ENCLOSED,
    SPAN,
    best_bracketings,
    best_of_each_draw,
)
from preorder.reorder.contextual.enclosures import enclosures
from preorder.reorder.contextual.model import ContextualModel
from preorder.reorder.contextual.network import Network, log_odds
from preorder.reorder.contextual.pairs import HEADS, ROLE_SIZES, Roles, score_pairs
from preorder.reorder.contextual.training import train
from preorder.reorder.interface import Source, Training
from preorder.reorder.registry import load_preorderer
from preorder.reorder.settings import ContextualSettings
from tests.reorder.toy import resumed_and_whole, verb_final, verb_final_training

QUICK = ContextualSettings(embedding=16, hidden=16, batch_tokens=100, max_epochs=4)


@pytest.fixture(scope="module")
def trained(tmp_path_factory):
    path = tmp_path_factory.mktemp("contextual") / "preorderer"
    train(verb_final_training(400), QUICK).save(path)
    return path


def bracketed_orders(start, stop):
    if stop - start <= 1:
        return {tuple(range(start, stop))}
    return {
        order
        for split in range(start + 1, stop)
        for left, right in product(bracketed_orders(start, split), bracketed_orders(split, stop))
        for order in (left + right, right + left)
    }


def gain_of(order, matrix):
    return sum(matrix[second, first] for first, second in combinations(order, 2) if second < first)


def charged_orders(start, stop, spans):
    """Every bracketing's order, with what its brackets cost."""
    if stop - start == 1:
        yield (start,), 0
    cut = [cost for a, b, cost in spans if start < a < stop < b or a < start < b < stop]
    for split in range(start + 1, stop):
        halves = product(charged_orders(start, split, spans), charged_orders(split, stop, spans))
        for (left, left_cost), (right, right_cost) in halves:
            cost = left_cost + right_cost + max(cut, default=0)
            yield from ((left + right, cost), (right + left, cost))


@pytest.mark.parametrize("seed", range(20))
def test_spans_cost_as_brute_force_says_and_parentheses_stay_whole(seed):
    random = np.random.default_rng(seed)
    words = ["w"] * 6
    first, last = sorted(random.choice(6, 2, replace=False).tolist())
    words[first], words[last] = "()"
    text, matrix = Text.from_tokens([["("], [")"], words]), random.normal(size=(6, 6))
    soft = [(2, *sorted(random.choice(7, 2, replace=False)), cost) for cost in (0.5, 2)]
    spans = np.append(enclosures(text), np.array(soft, SPAN))
    assert spans[:-2].tolist() == [(2, first, last + 1, ENCLOSED)]

    totals = {}
    for order, cost in charged_orders(0, 6, [span[1:] for span in spans.tolist()]):
        if order.index(last) - order.index(first) == last - first and cost < ENCLOSED:
            totals[order] = max(totals.get(order, -np.inf), gain_of(order, matrix) - cost)
    gains = Ragged.from_rows([[0], [0], matrix.ravel()], np.float32)
    found = tuple(best_bracketings(gains, text.sentences, spans).row(2))
    assert totals[found] == pytest.approx(max(totals.values()), abs=1e-4)


def test_bracketing_equals_brute_force():
    random = np.random.default_rng(0)
    lengths = np.array([7, *random.integers(7, size=60)])
    matrices = [random.integers(-4, 5, (length, length)) for length in lengths]
    gains = Ragged.from_rows([matrix.ravel() for matrix in matrices], np.float32)
    orders = best_bracketings(gains, Ragged.from_rows(map(range, lengths)))
    for order, matrix in zip(orders.to_lists(), matrices, strict=True):
        allowed = bracketed_orders(0, len(matrix))
        assert tuple(order) in allowed
        assert gain_of(order, matrix) == max(gain_of(other, matrix) for other in allowed)


def test_each_draw_is_searched_as_if_alone():
    random = np.random.default_rng(1)
    sentences = Ragged.from_rows(map(range, [9, 0, 1, 12]))
    sizes, spans = sentences.lengths**2, np.array([(0, 2, 6, ENCLOSED), (3, 1, 8, 2)], SPAN)
    gains = Ragged.from_lengths(random.normal(size=(sizes.sum(), 21)).astype(np.float32), sizes)
    alone = [best_bracketings(gains.with_values(x), sentences, spans) for x in gains.values.T]
    assert best_of_each_draw(gains, sentences, spans).tolist() == [x.values.tolist() for x in alone]


def test_each_draw_is_scored_as_if_its_noise_were_in_the_votes():
    random, sentences = np.random.default_rng(2), Ragged.from_rows(map(range, [5, 8]))
    outputs = random.normal(size=(13, sum(ROLE_SIZES))).astype(np.float32)
    noise = random.normal(size=(13, 21)).astype(np.float32)
    found = score_pairs(Roles.split(outputs), sentences, noise).log_odds.values
    for draw, its_noise in enumerate(noise.T):
        roles = Roles.split(outputs.copy())
        roles.gap_before[:, HEADS:] += its_noise[:, None] / HEADS
        alone = score_pairs(roles, sentences).log_odds.values[:, 0]
        assert found[:, draw] == pytest.approx(alone, abs=1e-4)


def test_words_stay_where_nothing_is_gained():
    gains = Ragged.from_rows([[0] * 25], np.float32)
    assert best_bracketings(gains, Ragged.from_rows([range(5)])).to_lists() == [[0, 1, 2, 3, 4]]


@pytest.mark.parametrize("name", ["contextual", "contextual-tree"])
def test_learns_a_verb_final_order(trained, name):
    unseen, expected = verb_final(50, seed=1)
    assert load_preorderer(name, trained).orders(unseen).to_lists() == expected


def test_compiled_scores_equal_pytorch(trained):
    model = load_preorderer("contextual", trained)
    network = Network(model.word_features.size, QUICK)
    network.load_state_dict({name: torch.tensor(array) for name, array in model.parameters.items()})
    source, _ = verb_final(20, seed=2)
    gains = model.word_pair_gains(source, range(20))
    for row, words in enumerate(source.words):
        swaps, linked = log_odds(
            network(torch.from_numpy(model.word_features.features(words))[None])
        )
        expected = (torch.tanh(swaps / 2) * linked.sigmoid() * linked.sigmoid().T).triu(1)
        assert gains.row(row) == pytest.approx(expected.detach().numpy().ravel(), abs=0.03)
        chances = swaps[0].sigmoid().triu(1).detach().numpy()
        assert model.swap_probabilities(source.take([row])) == pytest.approx(chances, abs=0.03)


def test_scores_ignore_neighbours_and_threads(trained):
    word_features, settings = (
        load_preorderer("contextual", trained).word_features,
        ContextualSettings(),
    )
    weights = Network(word_features.size, settings).state_dict()
    model = ContextualModel(word_features, pack({name: x.numpy() for name, x in weights.items()}))
    source, _ = verb_final(450, seed=3)
    together = model.word_pair_gains(source, range(450))
    for row in range(0, 450, 15):
        alone = model.word_pair_gains(source.take([row]), range(1))
        assert np.array_equal(alone.values, together.row(row))
    assert model.orders(source, threads=3).to_lists() == model.orders(source).to_lists()


@pytest.mark.parametrize(
    "sentences", [[], [[]], [["x"], [], ["寺", "を", "Ünal", "İ", "3.5", "🙂", "𗀀"], ["v1"] * 250]]
)
def test_any_sentences_get_permutations(trained, sentences):
    orders = load_preorderer("contextual", trained).orders(Source(Text.from_tokens(sentences)))
    assert list(map(sorted, orders.to_lists())) == [list(range(len(s))) for s in sentences]


def test_reordering_imports_no_pytorch():
    code = "import sys, preorder.reorder.contextual.tree; print('torch' in sys.modules)"
    assert subprocess.check_output([sys.executable, "-c", code], text=True) == "False\n"


def test_interrupted_training_ends_with_the_same_weights(tmp_path):
    resumed, whole = resumed_and_whole(train, QUICK, verb_final_training(30), tmp_path)
    assert resumed == whole


def test_a_short_round_goes_on_from_the_previous_one(trained):
    brief = QUICK.model_copy(update={"tokens": 20, "learning_rate": 1e-4})
    training, (unseen, expected) = verb_final_training(400), verb_final(50, seed=1)
    assert train(training, brief).orders(unseen).to_lists() != expected
    training = replace(training, previous=trained)
    assert train(training, brief).orders(unseen).to_lists() == expected
    with pytest.raises(PreorderError, match="other sizes"):
        train(training, brief.model_copy(update={"hidden": 8}))


def test_a_corpus_without_links_is_refused():
    unaligned = replace(verb_final_training(5), links=links_from_rows([[]] * 5))
    with pytest.raises(PreorderError, match="too little text"):
        train(unaligned, QUICK)


@pytest.mark.skipif(not torch.cuda.is_available(), reason="needs a GPU")
def test_learns_on_a_gpu():
    unseen, expected = verb_final(50, seed=1)
    assert train(verb_final_training(400, gpu=True), QUICK).orders(unseen).to_lists() == expected


def test_a_rare_swap_is_learnt():
    random = np.random.default_rng(0)
    sentences = [[f"w{word}" for word in random.integers(50, size=20)] for _ in range(400)]
    orders = [list(range(20)) for _ in sentences]
    for words, order, place in zip(sentences, orders, random.integers(19, size=400), strict=True):
        words[place], order[place : place + 2] = "adjective", [place + 1, place]
    source = Source(Text.from_tokens(sentences))
    links = links_from_rows(zip(order, range(20), strict=True) for order in orders)
    training = Training(source, links, induce_classes(source.words, ClassSettings(count=4)))
    assert train(training, QUICK).orders(source).to_lists() == orders


def test_where_swaps_are_rare_a_word_with_no_link_stays_in_its_place(trained, tmp_path):
    """It could as well go with the swapped word beside it."""
    random = np.random.default_rng(0)
    fillers = [[f"w{word}" for word in random.integers(20, size=12)] for _ in range(400)]
    sentences = [["the", "adjective", "noun", "of", *words] for words in fillers]
    source, order = Source(Text.from_tokens(sentences)), [0, 2, 1, *range(3, 16)]
    links = links_from_rows([[(at, order[at]) for at in range(16) if at not in (0, 3)]] * 400)
    training = Training(source, links, induce_classes(source.words, ClassSettings(count=4)))
    train(training, QUICK).save(tmp_path / "model")
    model = load_preorderer("contextual", tmp_path / "model")
    assert model.orders(source).to_lists() == [order] * 400
    model.swap_cost = load_preorderer("contextual", trained).swap_cost
    assert model.swap_cost == 0
    assert model.orders(source).to_lists() != [order] * 400
