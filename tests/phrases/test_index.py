"""What the index adds to the table that `test_build.py` checks it against."""

import math
import random

import numpy as np
import pytest

from preorder.core.graphs import Graphs, chains
from preorder.core.links import links_from_rows
from preorder.core.text import Text
from preorder.decode.inputs import Inputs
from preorder.decode.sources.indexed import source_of
from preorder.decode.sources.near import NearSource
from preorder.phrases.corpora import Corpora
from preorder.phrases.index import PhraseIndex
from preorder.phrases.settings import PhraseSettings
from preorder.phrases.spelling import as_table
from tests.phrases.reference import EXACT, build_index, random_corpus, slow_table


def indexed(corpus, sizes=(), weights=None, **settings):
    corpora = Corpora(np.cumsum(sizes), np.array(weights or [1.0] * len(sizes))) if sizes else None
    sources, targets, links = zip(*corpus, strict=True)
    texts = Text.from_tokens(sources), Text.from_tokens(targets)
    return build_index(*texts, links_from_rows(links), PhraseSettings(**settings), corpora=corpora)


def offered(source, sentences):
    """Each pair with its links, values and orientations."""
    text = Text.from_tokens(sentences)
    inputs = Inputs(text, Graphs(chains(text.sentences.positions())))
    matches = source.match(inputs, np.zeros(len(inputs.words), bool))
    offsets, words, links, values, orientations = source.candidates(inputs, matches)
    return {
        (
            tuple(inputs.words[arc] for arc in path),
            tuple(source.vocabulary.decode(words.row(row))),
        ): (
            links.row(row).tolist(),
            values[row].tolist(),
            orientations[row].tolist(),
        )
        for match, path in enumerate(matches.paths.to_lists())
        for row in range(offsets[match], offsets[match + 1])
    }


@pytest.mark.parametrize("precomputed_from", [2, 9, 1000])
def test_a_saved_index_offers_its_table_whatever_it_has_stored(tmp_path, precomputed_from):
    corpus = random_corpus(5)
    indexed(corpus, max_options=4, precomputed_from=precomputed_from).save(tmp_path / "index")
    sentences = [[*source, "unknown"] for source, _, _ in random_corpus(6)]
    expected = offered(source_of(as_table(indexed(corpus, max_options=4))), sentences)
    assert offered(source_of(PhraseIndex.load(tmp_path / "index")), sentences) == expected


def test_a_corpus_of_half_the_weight_scores_as_if_the_other_came_twice():
    first, second = random_corpus(1), random_corpus(2)
    sentences = [source for source, _, _ in first + second if source]
    weighted = offered(source_of(indexed(first + second, [60, 60], [1.0, 0.5], **EXACT)), sentences)
    doubled = offered(source_of(indexed(first * 2 + second, **EXACT)), sentences)
    assert weighted.keys() == doubled.keys()
    for pair, (links, values, _) in doubled.items():
        assert weighted[pair][1][:4:2] == pytest.approx(values[::2], abs=1e-3)
        assert weighted[pair][0] != links or weighted[pair][1][3] == pytest.approx(
            values[3], abs=1e-3
        )


def test_corpora_are_weighted_by_their_likeness_to_the_dev_set():
    text = Text.from_tokens(["ab"] * 10 + ["cd"] * 40 + ["ab"] * 5)
    found = Corpora.alike([10, 40, 0, 5]).weighted_for(text, Text.from_tokens(["ababababcz"]))
    assert found.weights == pytest.approx([1, (1 / 40) / (8 / 15), 0.001, 1], abs=0.01)


def test_a_sample_of_a_large_corpus_does_not_hide_a_small_ones_choice():
    chance = random.Random(0)
    large = [(["a", f"w{n % 99}"], [chance.choice("xxxz")], {(0, 0)}) for n in range(25_000)]
    index = indexed([("a", "y", {(0, 0)})] * 3 + large, [3, 25_000], [1.0, 0.001], max_options=3)
    found = {
        target: values for (_, target), (_, values, _) in offered(source_of(index), ["a"]).items()
    }
    assert found.keys() == {("x",), ("y",), ("z",)}
    assert math.exp(found["x",][2]) == pytest.approx(0.75 * 25 / 28, abs=0.02)


@pytest.mark.parametrize("seed", range(3))
def test_near_matches_offer_true_pairs_of_the_most_similar_sentences(seed):
    chance = random.Random(seed)
    words = [f"w{n:02}" for n in range(60)]
    corpus = []
    for _ in range(40):
        source = chance.sample(words, 14)
        order = sorted(range(14), key=lambda place: place + 2 * chance.random())
        links = {(at, place) for place, at in enumerate(order) if chance.random() < 0.8}
        corpus.append((source, [source[at].upper() for at in order], links))
    near = NearSource(indexed(corpus, **EXACT))
    for pair in corpus[:10]:
        found = offered(near, [["new", *pair[0][1:]]])
        expected = slow_table([pair], 14, "hier-mslr")
        assert max(len(source) for source, _ in found) > 7
        for (source, target), (links, values, orientations) in found.items():
            assert list(map(tuple, links)) == expected[source, target].links
            assert np.exp(orientations) == pytest.approx(expected[source, target].orientations)
            closeness = (round(13 / 14, 2) - 0.5) / 0.5
            assert values[-1] == pytest.approx(closeness**4 * (len(source) + len(target)) / 2)
    assert not offered(near, [words[:3]])
