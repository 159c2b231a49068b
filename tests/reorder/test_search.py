import itertools

import numpy as np
import pytest

from preorder.core.links import links_from_rows
from preorder.core.ragged import Ragged
from preorder.reorder.crossings import count_crossings, crossings_saved
from preorder.reorder.permutation import MAX_STEPS, best_orders, best_permutation
from preorder.reorder.siblings import find_siblings, make_projective
from tests.reorder.toy import random_heads


def regret_of(regret, order):
    return sum(regret[a, b] for a, b in itertools.combinations(order, 2))


def random_regret(random, count):
    gains = np.triu(random.normal(size=(count, count)), 1)
    return np.maximum(gains, 0) + np.maximum(-gains, 0).T


def tree_orders(heads, word):
    children = [list(tree_orders(heads, child)) for child, h in enumerate(heads) if h == word]
    for arrangement in itertools.permutations([[(word,)], *children]):
        for parts in itertools.product(*arrangement):
            yield tuple(itertools.chain(*parts))


def crossings(links, order):
    place = {word: index for index, word in enumerate(order)}
    pairs = itertools.combinations(links, 2)
    return sum((place[s] - place[t]) * (a - b) < 0 for (s, a), (t, b) in pairs)


@pytest.mark.parametrize("seed", range(60))
def test_branch_and_bound_equals_brute_force(seed):
    count = 2 + seed % 6
    regret = random_regret(np.random.default_rng(seed), count)
    expected = min(regret_of(regret, order) for order in itertools.permutations(range(count)))
    assert regret_of(regret, best_permutation(regret, MAX_STEPS)) == pytest.approx(expected)


def test_very_wide_node_gets_a_better_permutation():
    regret = random_regret(np.random.default_rng(0), 60)
    order = best_permutation(regret, MAX_STEPS)
    assert sorted(order) == list(range(60))
    assert regret_of(regret, order) < 0.8 * regret_of(regret, range(60))


def test_no_swaps_give_the_sentences_back():
    random = np.random.default_rng(0)
    heads = Ragged.from_rows(random_heads(random, length) for length in [0, 1, *range(40)])
    siblings = find_siblings(heads)
    for gain in (0, -1):
        orders = best_orders(siblings, np.full(len(siblings.pairs), gain, np.float32))
        assert orders.to_lists() == heads.positions().to_lists()


def test_crossing_arc_is_lifted_to_the_grandparent():
    # "a hearing is scheduled on the issue": "issue" depends on "hearing", across the verb.
    heads = np.array([1, 3, 3, -1, 6, 6, 1], np.int32)
    make_projective(heads)
    assert heads.tolist() == [1, 3, 3, -1, 6, 6, 3]


@pytest.mark.parametrize("seed", range(40))
def test_true_gains_give_the_fewest_crossings_that_the_tree_allows(seed):
    random = np.random.default_rng(seed)
    heads = np.array(random_heads(random, 6), np.int32)
    pairs = {tuple(link) for link in random.integers(0, 6, (8, 2)).tolist()}
    links, siblings = links_from_rows([pairs]), find_siblings(Ragged.from_rows([heads]))
    orders = best_orders(siblings, crossings_saved(siblings, links))

    make_projective(heads)
    allowed = set(tree_orders(heads.tolist(), heads.argmin()))
    assert tuple(orders.values) in allowed
    assert count_crossings(links, orders)[0] == min(crossings(pairs, order) for order in allowed)
