from collections import Counter
from itertools import product

import numpy as np
import pytest

from preorder.align.aligner import align
from preorder.align.lexicon import model_1_pairs
from preorder.align.quality import alignment_quality
from preorder.align.settings import AlignerSettings
from preorder.align.symmetrize import symmetrize
from preorder.align.trellis import FAR, FIRST, OUTCOMES, REACH, infer, new_trellis
from preorder.core.files import read_lines
from preorder.core.links import read_pharaoh
from preorder.core.text import Text


def enumerate_paths(trellis, given_length, emitted_length):
    """Posteriors and jump counts from every path. A path names a state, or None, for each word."""
    posteriors = np.zeros((emitted_length, given_length))
    jump_counts, total = np.zeros(trellis.jumps.shape), 0
    for path in product([None, *range(FIRST, FIRST + given_length)], repeat=emitted_length):
        weight, position = 1.0, 0
        links, jumps = np.zeros_like(posteriors), np.zeros_like(jump_counts)
        for step, state in enumerate([*path, FIRST + given_length]):
            if state is None:
                weight *= float(trellis.null_emissions[step])
                continue
            context, ways = trellis.contexts[step], np.zeros(OUTCOMES)
            ways[FAR] = 1 / (given_length + 1)
            if abs(state - position) <= REACH:
                ways[REACH + state - position] = 1
            ways *= trellis.jumps[context]
            jumps[context] += ways / ways.sum()
            weight, position = weight * ways.sum(), state
            if step < emitted_length:
                weight *= trellis.emissions[step, state]
                links[step, state - FIRST] = 1
        posteriors += weight * links
        jump_counts += weight * jumps
        total += weight
    return posteriors / total, jump_counts / total


def test_forward_backward_equals_enumeration():
    rng = np.random.default_rng(0)
    jumps = rng.dirichlet(np.ones(OUTCOMES), 3).astype(np.float32)
    trellis = new_trellis(jumps, np.zeros_like(jumps))
    for given, emitted in [(20, 2), (3, 4), (11, 3), (6, 2), (1, 1), (0, 2), (2, 0)]:
        trellis.emissions[:] = rng.random(trellis.emissions.shape)
        trellis.null_emissions[:] = rng.random(trellis.null_emissions.shape) / 5
        trellis.contexts[:] = rng.integers(3, size=trellis.contexts.shape)
        trellis.jump_counts[:] = 0
        posteriors, jump_counts = enumerate_paths(trellis, given, emitted)
        infer(trellis, given, emitted)
        found = trellis.posteriors[:emitted, FIRST : FIRST + given]
        np.testing.assert_allclose(found, posteriors, atol=1e-5)
        np.testing.assert_allclose(
            trellis.jump_counts, jump_counts, atol=0.01
        )  # skips the unlikely


def test_neighbours_tell_repeated_words_apart(cipher):
    source = Text.from_tokens([*cipher[0], ["s1", "s2", "s3", "s4", "s2", "s5"]])
    target = Text.from_tokens([*cipher[1], ["t4", "t2", "t5", "t1", "t2", "t3"]])
    directions = align(source, target, AlignerSettings(model="hmm"))
    assert directions.forward.to_lists()[-1] == [3, 4, 5, 0, 1, 2]


def test_is_closer_to_gold_links_than_fast_align(shared_data):
    gold = shared_data / "gold-align-en-ja"
    source, target = (
        Text.from_tokens(map(str.split, read_lines(gold / name))) for name in ("dev.en", "dev.ja")
    )
    sure = read_pharaoh(gold / "dev.align", source.sentences.lengths, target.sentences.lengths)

    def error_rate(model):
        directions = align(source, target, AlignerSettings(model=model))
        return alignment_quality(symmetrize(directions, "grow-diag-final-and"), sure).error_rate

    assert error_rate("hmm") < error_rate("fast_align") - 0.05


def test_model_1_in_parts_adds_up_the_parts_counts(cipher, monkeypatch):
    source, target = (side.take(range(200)) for side in cipher[:2])
    expected = Counter()
    for rows in (range(100), range(100, 200)):
        sources, targets, counts = model_1_pairs(source.take(rows), target.take(rows), 1)
        expected.update(dict(zip(zip(sources, targets, strict=True), counts, strict=True)))
    monkeypatch.setattr("preorder.align.lexicon._MODEL_1_SENTENCES", 150)
    sources, targets, counts = model_1_pairs(source, target, 1)
    found = dict(zip(zip(sources, targets, strict=True), counts, strict=True))
    assert found == pytest.approx(dict(expected), rel=1e-5)
