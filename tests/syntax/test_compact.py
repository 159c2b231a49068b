from itertools import product

import numpy as np
import pytest

from preorder.core.ragged import Ragged
from preorder.core.text import Text
from preorder.networks.gates import add_gated
from preorder.networks.linear import Linear
from preorder.networks.weights import pack, unpack
from preorder.syntax.accuracy import accuracy
from preorder.syntax.biaffine import Classifier, best_heads
from preorder.syntax.conllu import read_sentences
from preorder.syntax.words import Word, depth, to_words


def projective_trees(size):
    """Heads counted from 1, with 0 for the root."""
    for heads in product(range(size + 1), repeat=size):
        words = [Word("", "", "", head - 1, "") for head in heads]
        arcs = [sorted(arc) for arc in enumerate(heads, 1)]
        crossing = any(a < c < b < d for a, b in arcs for c, d in arcs)
        if (
            heads.count(0) == 1
            and not crossing
            and all(depth(words, at) < size for at in range(size))
        ):
            yield list(heads)


@pytest.mark.parametrize("size", range(1, 6))
def test_the_best_tree_equals_brute_force(size):
    dependents, heads = np.random.default_rng(size).normal(size=(2, 20, size + 1, 7)).astype("f4")
    sentences = Ragged.from_rows([range(size + 1)] * 20)
    found = best_heads(dependents.reshape(-1, 7), heads.reshape(-1, 7), sentences).reshape(20, -1)
    trees = list(projective_trees(size))
    for scores, chosen in zip(dependents @ heads.transpose(0, 2, 1), found, strict=True):
        assert chosen[1:].tolist() == max(trees, key=lambda t: scores[range(1, size + 1), t].sum())


def test_the_classifier_equals_a_dense_product():
    random = np.random.default_rng(0)
    first, second = random.normal(size=(2, 50, 9)).astype("f4").clip(min=0)
    weights, bias = random.normal(size=(9, 9, 5)).astype("f4"), random.normal(size=5).astype("f4")
    expected = (np.einsum("ri,ijc,rj->rc", first, weights, second) + bias).argmax(axis=1)
    assert np.array_equal(Classifier(weights, bias)(first, second), expected)


def test_the_gates_are_close_to_the_real_functions():
    gates, values = np.random.default_rng(0).normal(0, 5, size=(2, 50, 99)).astype("f4")
    totals = np.zeros_like(gates)
    add_gated(totals, gates, values, np.arange(len(totals)))
    assert totals == pytest.approx(np.tanh(values) / (1 + np.exp(-gates)), abs=2e-4)


@pytest.mark.parametrize("width", [1, 96, 256])
def test_a_matrix_product_is_the_same_in_any_order(width):
    random = np.random.default_rng(width)
    exact = random.uniform(0.9, 1, (37, width)).astype("f4")  # one sign makes the largest sums
    weights = unpack(*pack({"w": exact}))["w"]
    inputs = (random.uniform(0.9, 1, (50, width)) * 2.0 ** random.integers(-9, 9, (50, 1))).astype(
        "f4"
    )
    together = Linear(weights)(inputs)
    assert together == pytest.approx(inputs @ exact.T, rel=0.01)
    shuffle = random.permutation(width)
    shuffled = Linear(weights[:, shuffle])
    assert np.array_equal(together, np.vstack([shuffled(row[None, shuffle]) for row in inputs]))


@pytest.mark.parametrize("shape", [(1, 1), (5, 3), (16, 96), (37, 97), (384, 1024)])
@pytest.mark.parametrize("below_one", [False, True])
def test_integers_multiply_to_the_same_bits_as_floats(monkeypatch, shape, below_one):
    random = np.random.default_rng(0)
    weights = unpack(*pack({"w": random.normal(size=shape).astype("f4")}))["w"]
    bias = random.normal(size=shape[0]).astype("f4")
    inputs = random.uniform(-1, 1, (20, shape[1])).astype("f4")
    inputs[0], inputs[1] = 0, np.nextafter(np.float32(1), 0)
    inputs *= 1 if below_one else 2.0 ** random.integers(-30, 30, (20, 1))
    results = []
    for as_integers in (True, False):
        monkeypatch.setattr("preorder.networks.linear.HAS_PAIRED_PRODUCTS", as_integers)
        results.append(Linear(weights, bias)(inputs, below_one))
    assert np.array_equal(*results)


def test_every_sentence_gets_its_own_tree(compact, text, checked_parse):
    assert checked_parse(compact, text)[0] == [
        ("The", "DET", "DT", 1, "det"),
        ("dog", "NOUN", "NN", 2, "nsubj"),
        ("chased", "VERB", "VBD", -1, "root"),
        ("a", "DET", "DT", 4, "det"),
        ("cat", "NOUN", "NN", 2, "obj"),
        (".", "PUNCT", ".", 2, "punct"),
    ]


def test_blocks_keep_their_order_on_several_threads(compact):
    text = Text.from_tokens([["Go"], ["Stop", "!"], []] * 1100)
    assert compact.parse(text, 2).heads.to_lists() == [[-1], [-1, 0], []] * 1100


def test_long_sentences_are_flat_and_long_words_are_parsed(compact):
    text = Text.from_tokens([["word"] * 1500, ["See", "x" * 100_000]])
    flat, parsed = to_words(text, compact.parse(text, 1))
    assert [word.head for word in flat] == [-1] + [0] * 1499
    assert parsed[0].tag == "VERB"


def test_no_sentences(compact):
    assert len(compact.parse(Text.from_tokens([]), 1)) == 0


def test_accuracy_on_ewt(compact, shared_data):
    sentences = read_sentences(shared_data / "ud/en-test.conllu.xz")
    scores = accuracy(compact, [sentence.words for sentence in sentences])
    print(scores)
    assert scores["LAS"] > 84
