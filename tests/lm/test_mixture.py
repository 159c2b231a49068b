import math
import random

import numpy as np
import pytest

from preorder.core import blocks
from preorder.core.text import Text
from preorder.corpus.rows import save_rows
from preorder.lm import mixture
from preorder.lm.arpa import arpa_lines
from preorder.lm.estimate import Estimator
from preorder.lm.mixture import fit_weights, merge
from preorder.lm.model import MARKERS, START_WORD, LanguageModel
from preorder.lm.settings import LanguageModelSettings
from preorder.stages import train_lm
from tests.kernels import advance

WEIGHTS = np.array([0.6, 0.3, 0.1])


def domain(own, count, seed=0):
    """Sentences in which a word is either shared or of the domain's own."""
    rng = random.Random(f"{own}{seed}")
    return [
        [rng.choice(["w", own]) + str(int(rng.paretovariate(1))) for _ in range(rng.randrange(8))]
        for _ in range(count)
    ]


def components(**settings):
    texts = [Text.from_tokens(domain(*each)) for each in (("a", 60), ("b", 200), ("c", 3))]
    estimator = Estimator(texts, LanguageModelSettings(**settings))
    return [estimator.model([text]) for text in texts]


def probability(model, ngram):
    state = 0
    for word in ngram:
        score, state = advance(model.automaton, state, model.vocabulary.ids[word])
    return math.exp(score)


@pytest.fixture(params=[{"order": 1}, {"order": 4}, {"order": 4, "prune": (1, 1, 2)}])
def models(request):
    return components(**request.param)


def test_every_models_ngrams_get_the_weighted_mean(models, parse_arpa):
    merged = parse_arpa(arpa_lines(merge(models, WEIGHTS)))
    assert merged.keys() == {ngram for model in models for ngram in parse_arpa(arpa_lines(model))}
    for ngram, (score, _) in merged.items():
        expected = WEIGHTS @ [probability(model, ngram) for model in models]
        assert 10**score == pytest.approx(expected, rel=1e-5)


def test_probabilities_sum_to_one_after_any_history(models):
    model = merge(models, WEIGHTS)
    words = [word for word in model.vocabulary.words if word != MARKERS[START_WORD]]
    for sentence in domain("a", 8) + domain("b", 8, seed=1):
        history = ["<s>", *model.vocabulary.decode(model.encode(sentence))]
        total = sum(probability(model, [*history, word]) for word in words)
        assert total == pytest.approx(1, abs=1e-5)


def test_the_weights_follow_the_dev_sets_make_up():
    dev = Text.from_tokens(domain("a", 300, seed=1) + domain("b", 100, seed=1))
    assert fit_weights(components(order=2), dev) == pytest.approx([0.75, 0.25, 0], abs=0.1)


def test_blocks_and_threads_do_not_change_the_bytes(monkeypatch):
    whole = merge(components(), WEIGHTS)
    monkeypatch.setattr(blocks, "VALUES_AT_ONCE", 20)
    monkeypatch.setattr(mixture, "_CONTEXTS_AT_ONCE", 50)
    assert merge(components(), WEIGHTS, threads=2).cells.tobytes() == whole.cells.tobytes()


def test_the_stage_weights_each_corpus_and_each_further_text(tmp_path):
    texts = {
        "corpora": domain("a", 50) + domain("b", 400),
        "more": domain("c", 50),
        "empty": [],
        "dev": domain("a", 90, seed=1) + domain("c", 30, seed=1),
    }
    for name, sentences in texts.items():
        Text.from_tokens(sentences).save(tmp_path / name)
    save_rows(tmp_path / "rows", np.arange(450), [50, 0, 400])
    *training, dev = (tmp_path / name for name in texts)
    train_lm.run(training, rows=tmp_path / "rows", dev=dev, output=tmp_path / "lm")
    a, unused, b, c, empty = LanguageModel.load(tmp_path / "lm").weights
    assert a > c > b > unused == empty == 0
