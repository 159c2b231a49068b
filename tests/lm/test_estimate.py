import math
import random
import shutil
import subprocess
from collections import Counter

import numpy as np
import pytest

from preorder.core import blocks
from preorder.core.errors import PreorderError
from preorder.core.files import read_lines, write_lines
from preorder.core.text import Text
from preorder.lm import pruning, trie
from preorder.lm.arpa import arpa_lines, read_arpa
from preorder.lm.estimate import estimate
from preorder.lm.lookup import NO_CONTEXT
from preorder.lm.model import START_WORD, LanguageModel
from preorder.lm.settings import LanguageModelSettings
from preorder.stages import train_lm
from tests.kernels import advance


def random_sentences(seed, count=300):
    rng = random.Random(seed)
    return [
        [f"w{int(rng.paretovariate(0.7))}" for _ in range(rng.randrange(9))] for _ in range(count)
    ]


def train(sentences, threads=1, **settings):
    return estimate(Text.from_tokens(sentences), LanguageModelSettings(**settings), threads)


def test_agrees_with_lmplz(oracle, parse_arpa):
    model = train(map(str.split, read_lines(oracle / "train.ja.gz")), order=3)
    ours, theirs = parse_arpa(arpa_lines(model)), parse_arpa(read_lines(oracle / "lm.arpa.gz"))
    assert ours.keys() == theirs.keys()
    np.testing.assert_allclose([ours[ngram] for ngram in theirs], list(theirs.values()), atol=2e-6)


@pytest.mark.parametrize(
    ("order", "prune"),
    [(1, ()), (2, ()), (5, ()), (9, ()), (4, (0, 0, 1)), (3, (1, 2)), (3, (999,))],
)
def test_probabilities_sum_to_one_after_any_history(order, prune):
    sentences = random_sentences(order)
    model = train(sentences, order=order, prune=prune)
    automaton = model.automaton
    words = [word for word in range(len(model.vocabulary)) if word != START_WORD]
    for sentence in sentences[:5] + random_sentences(99, 5):
        state = automaton.start
        for seen in model.encode(sentence).tolist():
            total = sum(math.exp(advance(automaton, state, word)[0]) for word in words)
            assert total == pytest.approx(1, abs=1e-5)
            state = advance(automaton, state, seen)[1]


def test_pruning_keeps_exactly_the_frequent_ngrams(parse_arpa):
    sentences = random_sentences(0)
    marked = [("<s>", *sentence, "</s>") for sentence in sentences]
    counts = Counter(
        s[i : i + n] for s in marked for n in range(1, 5) for i in range(len(s) - n + 1)
    )
    thresholds = {1: 1, 2: 1, 3: 2, 4: 2}
    frequent = {ngram for ngram, count in counts.items() if count > thresholds[len(ngram)]}
    model = train(sentences, order=4, prune=(1, 0, 2))
    assert parse_arpa(arpa_lines(model)).keys() == frequent | {("<unk>",)}


@pytest.mark.slow
@pytest.mark.skipif(not shutil.which("query"), reason="needs KenLM's query on PATH")
@pytest.mark.parametrize("prune", [(), (0, 1)])
def test_kenlm_reads_our_file_and_gives_our_scores(tmp_path, word_scores, prune):
    sentences = random_sentences(1)
    model = train([*sentences, ["<s>", "<UNK>", "</s>", "<unk>"]], prune=prune)
    write_lines(tmp_path / "lm.arpa", arpa_lines(model))
    asked = sentences[:50] + random_sentences(2, 50)
    text = "".join(f"{' '.join(sentence)}\n" for sentence in asked)
    answers = subprocess.check_output(["query", tmp_path / "lm.arpa"], input=text, text=True)
    for sentence, answer in zip(asked, answers.splitlines()[: len(asked)], strict=True):
        *words, _total = answer.split("\t")
        expected = [float(word.split()[-1]) for word in words]
        assert word_scores(model, sentence) == pytest.approx(expected, abs=1e-5)


@pytest.mark.parametrize("text", ["a b c\na b d", "we go home\n" * 200, "a"])
def test_tiny_or_repetitive_text_falls_back_and_says_so(text, caplog, word_scores):
    sentences = [line.split() for line in text.splitlines()]
    scores = word_scores(train(sentences), [*sentences[0], "unseen"])
    assert "fixed discounts" in caplog.text
    assert all(-20 < score < 0 for score in scores)


def test_text_without_words_is_refused():
    with pytest.raises(PreorderError, match="no words"):
        train([[], []])


def test_markers_typed_in_a_text_are_ordinary_words(tmp_path, word_scores):
    typed = {"w1": "<s>", "w2": "</s>", "w3": "<unk>", "w4": "\\<s>", "w5": "<UNK>"}
    plain = random_sentences(3)
    odd = [[typed.get(word, word) for word in sentence] for sentence in plain]
    write_lines(tmp_path / "lm.arpa", arpa_lines(train(odd)))
    plain_model, odd_model = train(plain), read_arpa(tmp_path / "lm.arpa")
    for plain_words, odd_words in zip(plain[:30], odd, strict=False):
        expected = word_scores(plain_model, plain_words)
        assert word_scores(odd_model, odd_words) == pytest.approx(expected, abs=1e-5)


def test_states_forget_what_cannot_matter():
    model = train([["a", "b", "c"], ["d", "b", "c"]], order=3)
    automaton = model.automaton

    def state_after(words):
        state = automaton.start
        for word in model.encode(words.split()).tolist():
            state = advance(automaton, state, word)[1]
        return state

    assert state_after("a b c") == state_after("d b c") != state_after("c")
    assert state_after("a b") != state_after("d b")
    assert state_after("a unseen") == NO_CONTEXT


def test_threads_and_chunks_do_not_change_the_bytes(monkeypatch):
    whole = train(random_sentences(4))
    monkeypatch.setattr(trie, "_NGRAMS_PER_CHUNK", 7)
    assert train(random_sentences(4), threads=3).cells.tobytes() == whole.cells.tobytes()


def test_stage_joins_texts_and_ignores_unused_words(tmp_path, parse_arpa):
    first, second = random_sentences(5), random_sentences(6)
    Text.from_tokens([["unused"], *first]).take(range(1, len(first) + 1)).save(tmp_path / "first")
    Text.from_tokens(second).save(tmp_path / "second")
    train_lm.run([tmp_path / "first", tmp_path / "second"], output=tmp_path / "lm")
    stored = LanguageModel.load(tmp_path / "lm")
    assert parse_arpa(arpa_lines(stored)) == parse_arpa(arpa_lines(train(first + second)))


@pytest.mark.parametrize("prune", [(), (1, 0, 2)])
def test_blocks_do_not_change_the_bytes(monkeypatch, prune):
    whole = train(random_sentences(7), prune=prune)
    monkeypatch.setattr(blocks, "VALUES_AT_ONCE", 30)
    assert train(random_sentences(7), 2, prune=prune).cells.tobytes() == whole.cells.tobytes()


def test_only_a_large_text_is_pruned_unasked(monkeypatch):
    def size(**settings):
        return len(train(random_sentences(8), **settings).cells)

    whole = size(prune=())
    assert size() == whole
    monkeypatch.setattr(pruning, "LARGE_TEXT", 100)
    assert size() == size(prune=(0, 0, 1, 2)) < size(prune=()) == whole
