import math
import random
from collections import defaultdict

import numpy as np
import pytest

from preorder.align.aligner import align
from preorder.align.diagonal import _Row
from preorder.align.directions import UNALIGNED
from preorder.align.fast_align import Direction, _exp_digamma
from preorder.align.quality import alignment_quality
from preorder.align.settings import AlignerSettings
from preorder.align.symmetrize import symmetrize
from preorder.core.compiled import kernel
from preorder.core.files import read_lines
from preorder.core.links import read_pharaoh
from preorder.core.text import Text


@pytest.mark.parametrize(("name", "other"), [("fwd", "reverse"), ("rev", "forward")])
def test_agrees_with_fast_align(oracle, name, other):
    source, target = (
        Text.from_tokens(map(str.split, read_lines(oracle / f"train.{language}.gz")))
        for language in ("en", "ja")
    )
    directions = align(source, target, AlignerSettings(model="fast_align"))
    getattr(directions, other).values[:] = UNALIGNED
    lengths = source.sentences.lengths, target.sentences.lengths
    theirs = read_pharaoh(oracle / f"align.{name}.gz", *lengths)
    assert alignment_quality(symmetrize(directions, "union"), theirs).error_rate < 0.001


def test_model_1_equals_the_textbook_algorithm():
    rng = random.Random(0)
    given, emitted = (
        Text.from_tokens(rng.choices("abcdefgh", k=rng.randrange(6)) for _ in range(40))
        for _ in range(2)
    )
    null, probability = len(given.vocabulary), defaultdict(lambda: 1.0)
    for _ in range(3):
        counts, totals = defaultdict(float), defaultdict(float)
        for row in range(len(given)):
            candidates = [null, *given.sentences.row(row)]
            for word in emitted.sentences.row(row):
                total = sum(probability[candidate, word] for candidate in candidates)
                for candidate in candidates:
                    counts[candidate, word] += probability[candidate, word] / total
                    totals[candidate] += probability[candidate, word] / total
        probability = {pair: count / totals[pair[0]] for pair, count in counts.items()}

    model = Direction(given, emitted, diagonal=False, variational=False, threads=1)
    model.train(3)
    columns = [
        zip(partners.row(row), partners.with_values(values).row(row), strict=True)
        for _, partners, values in model.blocks
        for row in range(partners.row_count)
    ]
    found = {(partner, word): n for word, column in enumerate(columns) for partner, n in column}
    assert found == pytest.approx(dict(counts), rel=1e-5)


@pytest.mark.parametrize("x", [0.01, 0.1, 0.5, 1, 3, 50, 1e4])
def test_digamma_is_the_derivative_of_log_gamma(x):
    step = x * 1e-5
    digamma = (math.lgamma(x + step) - math.lgamma(x - step)) / (2 * step)
    assert math.log(kernel(_exp_digamma)(x)) == pytest.approx(digamma, abs=2e-6)


@pytest.mark.parametrize(("length", "given_length"), [(1, 1), (3, 8), (8, 3), (6, 6), (250, 249)])
def test_closed_forms_of_the_prior_equal_plain_sums(length, given_length):
    positions = np.arange(1, length + 1)
    distances = abs(positions[:, None] / length - np.arange(1, given_length + 1) / given_length)
    weights = np.exp(-5 * distances)
    row = _Row.around(positions, np.full(length, length), np.full(length, given_length))
    assert row.weight(5) == pytest.approx(weights.sum(axis=1))
    assert row.weighted_distance(5) == pytest.approx((weights * distances).sum(axis=1))


def test_only_the_prior_tells_repeated_words_apart(cipher):
    source = Text.from_tokens([*cipher[0], ["s1", "s2", "s1"]])
    target = Text.from_tokens([*cipher[1], ["t1", "t2", "t1"]])
    for diagonal, expected in [(True, [0, 1, 2]), (False, [0, 1, 0])]:
        directions = align(source, target, AlignerSettings(model="fast_align", diagonal=diagonal))
        assert directions.forward.to_lists()[-1] == expected
