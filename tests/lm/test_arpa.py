import random
from itertools import product

import numpy as np
import pytest

from preorder.core.errors import PreorderError
from preorder.core.files import read_lines, write_lines
from preorder.lm.arpa import arpa_lines, read_arpa
from preorder.lm.model import LanguageModel
from preorder.lm.settings import LanguageModelSettings
from preorder.stages import train_lm

SMALL = """\\data\\
ngram 1=5
ngram 2=2

\\1-grams:
-2\t<unk>
-99\t<s>\t-0.5
-1\t</s>
-0.75\ta\t-0.25
-0.5\tb

\\2-grams:
-0.125\t<s> a
-0.375\ta b

\\end\\
"""


@pytest.fixture
def read(tmp_path):
    def read_text(text):
        (tmp_path / "lm.arpa").write_bytes(text.encode())
        return read_arpa(tmp_path / "lm.arpa")

    return read_text


def back_off(entries, history, word):
    if (*history, word) in entries:
        return entries[*history, word][0]
    return entries.get(history, (0, 0))[1] + back_off(entries, history[1:], word)


@pytest.mark.parametrize("seed", range(12))
def test_any_set_of_ngrams_scores_by_the_back_off_rule(seed, read, word_scores):
    """The n-grams are in no order, and most lack their prefix or suffix."""
    rng = random.Random(seed)
    order, words = 1 + seed % 4, ["<s>", "</s>", "<unk>", *"abc"]
    entries, header, body = {}, ["\\data\\"], []
    for length in range(1, order + 1):
        ngrams = list(product(words, repeat=length))
        ngrams = rng.sample(ngrams, len(ngrams) // length)
        header.append(f"ngram {length}={len(ngrams)}")
        body.append(f"\\{length}-grams:")
        for ngram in ngrams:
            score, backoff = entries[ngram] = (
                -1 - rng.random(),
                rng.choice([0, rng.uniform(-1, 0.3)]),
            )
            body.append(f"{score}\t{' '.join(ngram)}\t{backoff}")
    model = read("\n".join([*header, *body, "\\end\\"]))
    rewritten = read("\n".join(arpa_lines(model)))
    sentence = rng.choices("abcz", k=200)
    marked = ("<s>", *(word.replace("z", "<unk>") for word in sentence), "</s>")
    expected = [
        back_off(entries, marked[max(0, place - order + 1) : place], marked[place])
        for place in range(1, len(marked))
    ]
    assert word_scores(model, sentence) == pytest.approx(expected, abs=1e-5)
    assert word_scores(rewritten, sentence) == pytest.approx(expected, abs=1e-5)


def test_lmplz_file_survives_a_round_trip(oracle, parse_arpa):
    theirs = parse_arpa(read_lines(oracle / "lm.arpa.gz"))
    ours = parse_arpa(arpa_lines(read_arpa(oracle / "lm.arpa.gz")))
    assert ours.keys() == theirs.keys()
    np.testing.assert_allclose([ours[ngram] for ngram in theirs], list(theirs.values()), atol=2e-6)


@pytest.mark.parametrize(
    "text",
    [
        SMALL,
        "\ufeff" + SMALL.replace("\n", "\r\n").rstrip(),
        "A preamble\n\n" + SMALL.replace("\t", "  ").replace("=", " = "),
        SMALL.replace("<unk>", "<UNK>").replace("-99", "-inf"),
    ],
)
def test_other_tools_spellings_read_alike(text, read, word_scores):
    assert word_scores(read(text), ["a", "b", "z"]) == pytest.approx([-0.125, -0.375, -2, -1])


def test_a_word_may_hold_unusual_space(read, word_scores):
    assert word_scores(read(SMALL.replace("b", "\u3000")), ["\u3000"]) == pytest.approx([-1, -1])


def test_missing_unknown_word_gets_a_finite_score(read, word_scores, caplog):
    model = read(SMALL.replace("-2\t<unk>\n", "").replace("1=5", "1=4"))
    assert word_scores(model, ["z"]) == pytest.approx([-100.5, -1])
    assert "no <unk>" in caplog.text


@pytest.mark.parametrize(
    ("old", "new", "message"),
    [
        ("\\data\\", "", "not an ARPA file"),
        ("ngram 1=5", "ngram one", "line 2: expected the number of 1-grams"),
        ("1=5", "1=6", "line 12: the header promises 6 1-grams, not 5"),
        ("1=5", "1=4", "line 10: expected .2-grams:"),
        ("-0.5\tb", "0.5\tb", "line 10: expected a log probability"),
        ("-0.5\tb", "nan\tb", "line 10: expected a log probability"),
        ("a\t-0.25", "a\tinf", "line 9: expected a log probability"),
        ("a b", "a", "line 14: expected a log probability"),
        ("a b", "a c", "line 14: the word 'c' is not among the 1-grams"),
        ("a b", "<s> a", "line 14: this 2-gram is listed twice"),
        ("</s>", "c", "no 1-gram </s>"),
        ("\\end\\", "", "line 14: the file stops before"),
    ],
)
def test_faults_are_named(old, new, message, read):
    with pytest.raises(PreorderError, match=message):
        read(SMALL.replace(old, new))


def test_random_damage_gives_a_message_or_a_usable_model(read, word_scores):
    rng = random.Random(0)
    for _ in range(500):
        start = rng.randrange(len(SMALL))
        filler = rng.choice(["", "\n", " ", "9", "e99", "\\", "\0", "-", SMALL[start - 9 : start]])
        try:
            model = read(SMALL[:start] + filler + SMALL[start + rng.choice([0, 1, 5, 999]) :])
        except PreorderError as error:
            assert "lm.arpa" in str(error)
        else:
            assert np.isfinite(word_scores(model, ["a", "b", "z", "a"])).all()


def test_stage_converts_an_outside_file(tmp_path, word_scores):
    write_lines(tmp_path / "lm.arpa.gz", SMALL.splitlines())
    settings = LanguageModelSettings(arpa=str(tmp_path / "lm.arpa.gz"))
    train_lm.run([], output=tmp_path / "lm", settings=settings)
    assert word_scores(LanguageModel.load(tmp_path / "lm"), ["b"]) == pytest.approx([-1, -1])


@pytest.mark.parametrize(
    ("start", "message"),
    [
        ("iARPA\n\n", "IRSTLM's intermediate format, iARPA.*compile-lm"),
        ("\nqARPA 2 256 256\n", "IRSTLM's quantized format"),
        ("blmt 2 5 2\n\0", "a binary IRSTLM model"),
        ("Qblmt 2 5 2\n\0", "a quantized binary IRSTLM model"),
        ("mmap lm http://kheafield.com/code format version 5\n\0", "a binary KenLM model"),
        ("SRILM_BINARY_NGRAM_002\n\0", "a binary SRILM model"),
    ],
)
def test_other_toolkits_formats_are_refused_by_name(read, start, message):
    with pytest.raises(PreorderError, match=f"lm.arpa is .*{message}"):
        read(start + SMALL)
