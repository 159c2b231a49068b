import json
import math
import subprocess
import sys

import pytest
from nltk.metrics.distance import edit_distance
from nltk.translate.nist_score import corpus_nist
from sacrebleu.metrics import TER

from preorder.core import storage
from preorder.core.errors import PreorderError
from preorder.evaluate.languages import main_metric, metric_tokenizer
from preorder.evaluate.metrics import Scorer, score
from preorder.evaluate.settings import METRICS, EvaluationSettings
from tests.evaluate.experiment import garble, make_set, make_translation, scored, sentences

TEXTS = {
    "es": (
        ["¿Dónde está el Coche rojo, señor?", "", "Pulse <b>Guardar</b> &amp; salga de aquí."],
        ["¿Dónde está, señor, el coche rojo?", "Nada.", "Pulse <b>Guardar</b> y salga de aquí."],
        ["Señor, ¿dónde está el coche?", "Nada de nada.", "Guarde\u2028y salga de aquí ya. "],
    ),
    "ja": (
        ["赤い車はどこにありますか。", "彼は京都で1200年に寺を建てた。"],
        ["その赤い車はどこですか。", "1200年に彼は京都で寺を建てた。"],
    ),
}


def corpus_score(metric, lines, *references, language="es"):
    statistics = Scorer(references, language).measure(metric, lines).statistics
    return score(metric, statistics.sum(axis=0))


@pytest.mark.parametrize(
    ("language", "metrics", "flags"),
    [
        ("es", ["bleu", "chrf", "ter"], "-l en-es -m bleu chrf ter"),
        ("ja", ["bleu", "chrf"], "-l en-ja -m bleu chrf"),
        ("ja", ["char-bleu", "chrf"], "-tok char -m bleu chrf"),
    ],
)
def test_scores_equal_the_sacrebleu_command(tmp_path, language, metrics, flags):
    lines, *references = TEXTS[language]
    test, translation = make_set(tmp_path / "set", *references), make_translation(tmp_path, lines)
    ours = storage.load(scored(translation, test, language), "scored translation").details
    files = [*sorted(test.glob("reference-*")), "-i", translation / "translation.txt"]
    command = [sys.executable, "-m", "sacrebleu", *files, "-w", "6", *flags.split()]
    printed = json.loads(subprocess.check_output(command))
    for metric, theirs in zip(metrics, printed, strict=True):
        assert ours["scores"][metric] == pytest.approx(theirs["score"], abs=1e-5)
        assert theirs["signature"].startswith(ours["signatures"][metric])


@pytest.mark.parametrize(
    ("count", "longest", "vocabulary"), [(150, 12, 4), (60, 30, 30), (3, 50, 3), (3, 110, 200)]
)
def test_ter_equals_sacrebleus_on_every_sentence(count, longest, vocabulary):
    references = sentences(count, 1, longest, vocabulary)
    lines = garble(references, 0.15, 2)
    lopsided = " ".join(f"w{number % 70}" for number in range(130))
    lines += ["", "w1", "", "w60", "w50 w3", lopsided, lopsided[-150:]]
    references += ["w1 w2", "", "", lopsided, lopsided, "w60 w1", lopsided[:300]]
    ours = Scorer([references], "es").measure("ter", lines).statistics
    assert ours.tolist() == TER()._extract_corpus_statistics(lines, [references])


def test_japanese_ter_counts_words():
    assert corpus_score("ter", ["猫が魚を見た"], ["猫が鳥を見た"], language="ja") == pytest.approx(
        100 / 6
    )


def test_nist_equals_nltks():
    references = sentences(200, 3)
    lines = garble(references, 0.15, 4)
    expected = corpus_nist([[line.split()] for line in references], [x.split() for x in lines])
    assert corpus_score("nist", lines, references) == pytest.approx(expected)


def test_nist_counts_case_and_says_so():
    assert corpus_score("nist", ["A B c d"], ["a b c d"]) < corpus_score(
        "nist", ["a b c d"], ["a b c d"]
    )
    assert "case:mixed" in Scorer([["a"]], "es").measure("nist", ["a"]).signature


def test_nist_pools_several_references():
    # Of six reference words "a" is two and "b" and "d" one each; "a b" is one of two "a"s.
    unigrams = (math.log2(6 / 2) + 2 * math.log2(6)) / 3
    bigrams = math.log2(2) / 2
    assert corpus_score("nist", ["a b d"], ["a b c"], ["a d e"]) == pytest.approx(
        unigrams + bigrams
    )


def test_word_error_rate_equals_nltks_edit_distance():
    references = sentences(60, 5, longest=60)
    lines = garble(references, 0.2, 6)
    edits = sum(edit_distance(a.split(), b.split()) for a, b in zip(lines, references, strict=True))
    words = len(" ".join(references).split())
    assert corpus_score("mwer", lines, references) == pytest.approx(100 * edits / words)


def test_mwer_and_per_take_each_sentences_nearest_reference():
    lines = ["a b c d", "x x y"]
    references = ["d c b a", "x y z w"], ["a b c e f", "q"]
    assert corpus_score("mwer", lines, *references) == pytest.approx(100 * (2 + 3) / (5 + 4))
    assert corpus_score("per", lines, *references) == pytest.approx(100 * (0 + 2) / (4 + 4))


@pytest.mark.parametrize("metric", METRICS)
def test_empty_output_gets_the_worst_score(metric):
    worst = 100 if metric in ("ter", "mwer", "per") else 0
    assert corpus_score(metric, ["", ""], ["a b", "c"]) == worst


@pytest.mark.parametrize(
    ("language", "metric", "tokenizer"),
    [
        ("ja_JP", "char-bleu", "ja-mecab"),
        ("zh-Hant", "char-bleu", "zh"),
        ("th", "char-bleu", "char"),
        ("ko", "bleu", "ko-mecab"),
        ("hi", "bleu", "intl"),
        ("ar", "bleu", "intl"),
        ("pt-BR", "bleu", "13a"),
        ("no", "bleu", "13a"),
    ],
)
def test_the_language_chooses_metric_and_tokenizer(language, metric, tokenizer):
    assert (main_metric(language), metric_tokenizer(language)) == (metric, tokenizer)


def test_only_raw_japanese_needs_mecab(monkeypatch):
    monkeypatch.setattr("sacrebleu.tokenizers.tokenizer_ja_mecab.MeCab", None)
    assert "tok:none" in Scorer([["赤い 車"]], "ja", True).measure("bleu", ["車"]).signature
    with pytest.raises(PreorderError, match=r"pip install '\.\[ja\]'"):
        Scorer([["赤い車"]], "ja").measure("bleu", ["車"])


def test_the_first_metric_stands_in_for_a_main_one_left_out(tmp_path):
    settings = EvaluationSettings(metrics=["per", "chrf"])
    test = make_set(tmp_path / "set", ["a"])
    output = scored(make_translation(tmp_path, ["a"]), test, settings=settings)
    assert storage.load(output, "scored translation").details["main_metric"] == "per"


@pytest.mark.parametrize(
    ("lines", "message"),
    [(["a"], "has 1 lines, but .* has 2"), (["a", "b " * 5001], "line 2: 5,001 words")],
)
def test_refusals(tmp_path, lines, message):
    with pytest.raises(PreorderError, match=message):
        scored(make_translation(tmp_path, lines), make_set(tmp_path / "set", ["a", "b"]))
    assert not (tmp_path / "scores").exists()
