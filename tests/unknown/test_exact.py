"""The fast searches and sums, against trying everything."""

import itertools
import math
import random
from collections import Counter

import numpy as np
import pytest

from preorder.core.ragged import Ragged
from preorder.core.text import Text
from preorder.lm.estimate import estimate
from preorder.lm.settings import LanguageModelSettings
from preorder.unknown import mining
from preorder.unknown.affixes import NO_SWAP, Affixes, Edge, Swap
from preorder.unknown.speller import Speller
from tests.kernels import advance


def step_lists(source, target):
    """Every way to write two words together. A 0 is no letter."""
    if not source and not target:
        yield ()
    for down, right in ((0, 1), (1, 0), (1, 1)):
        if len(source) >= down and len(target) >= right:
            step = source[0] if down else 0, target[0] if right else 0
            yield from ((step, *rest) for rest in step_lists(source[down:], target[right:]))


def test_expected_steps_are_those_of_all_paths():
    chance = np.random.default_rng(1)
    sources, targets = (
        [chance.integers(1, 4, n).tolist() for n in x] for x in ([1, 3, 4], [3, 1, 4])
    )
    steps, rival = chance.random((4, 4)), chance.random(3)
    counts, odds, sizes = np.zeros((4, 4)), np.empty(3), np.empty(8, np.int32)
    words = Ragged.from_rows(sources), Ragged.from_rows(targets)
    mining._expect(*words, steps, rival, np.empty((2, 6, 6)), counts, odds, sizes)
    wanted = np.zeros((4, 4))
    for row, pair in enumerate(zip(sources, targets, strict=True)):
        paths = {path: math.prod(steps[x] for x in path) for path in step_lists(*pair)}
        assert odds[row] == pytest.approx(sum(paths.values()) / rival[row])
        assert words[0].with_values(sizes).row(row).sum() == len(pair[1])
        for path, weight in paths.items():
            for step in path:
                wanted[step] += weight / (sum(paths.values()) + rival[row])
    assert counts == pytest.approx(wanted)


def test_spellings_are_told_from_translations():
    chance, cipher = random.Random(1), str.maketrans("abcdefghijkl", "абвгдежзиклм")
    words = ["".join(chance.choices("abcdefghijkl", k=7)) for _ in range(900)]
    pairs = [
        (a, (a if n < 100 else words[n + 400]).translate(cipher)) for n, a in enumerate(words[:500])
    ]
    mined = mining.mine(pairs)
    assert all(mined[row] == list(pairs[row][1]) for row in range(100))
    assert len(mined) < 105  # a few others are alike by chance


@pytest.mark.parametrize("word", ["a", "ba", "abb", "ább"])
def test_the_beam_scores_as_the_model_does(word):
    chance, units = random.Random(2), {"a": ["a", "aх"], "b": ["bх", "bу", "bхз"]}
    every = [*units["a"], *units["b"]]
    text = Text.from_tokens(chance.choices(every, k=4) for _ in range(60))
    model, wanted = estimate(text, LanguageModelSettings(order=3)), Counter()
    for path in itertools.product(*(units[letter] for letter in word.replace("á", "a"))):
        total, state = 0.0, model.automaton.start
        for unit in [*model.encode(path), model.automaton.end_word]:
            step, state = advance(model.automaton, state, int(unit))
            total += step
        wanted["".join(unit[1:] for unit in path)] += math.exp(total)
    shares = {text: weight / wanted.total() for text, weight in wanted.items() if text}
    assert Speller(model).spellings(word) == pytest.approx(shares, rel=1e-4)
    assert Speller(model).spellings(word + "c") == {}


def test_relatives_are_those_of_every_two_swaps():
    chance, affixes = random.Random(3), ["", "a", "b", "ab"]

    def edge():
        swaps = {a: Counter({b: chance.random() * 0.6 for b in affixes if b != a}) for a in affixes}
        return Edge({a: dict(own.most_common()) for a, own in swaps.items()}, {}, [0.9] * 7)

    model = Affixes(edge(), edge())
    words = ["".join(x) for size in range(2, 7) for x in itertools.product("ab", repeat=size)]
    known = set(chance.sample(words, 50))
    firsts, lasts = (
        [NO_SWAP, *(Swap(a, *b) for a, own in each.swaps.items() for b in own.items())]
        for each in model
    )
    for word in words:
        wanted = {}
        for first, last in itertools.product([x for x in firsts if x.share >= 0.2], lasts):
            stem = word[len(first.own) : len(word) - len(last.own)]
            other, weight = first.other + stem + last.other, model.weight(first, last, len(stem))
            if len(stem) > 1 and first.own + stem + last.own == word != other and other in known:
                wanted[other] = max(wanted.get(other, 0), weight)
        found = {each.word: each.weight for each in model.relatives(word, known, 0.1, (False,))}
        assert found == {other: weight for other, weight in wanted.items() if weight >= 0.1}
