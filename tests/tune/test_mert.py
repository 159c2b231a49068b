import itertools

import numpy as np
import pytest
import sacrebleu

from preorder.core.checkpoints import checkpoints
from preorder.core.ragged import Ragged
from preorder.tune.bleu import bleu, count_matches
from preorder.tune.line_search import line_search
from preorder.tune.loop import tune
from preorder.tune.pool import Pool
from preorder.tune.settings import TunerSettings

FLAT = np.array([0.2] * 10 + [-1.0, 1.0])
TUNED = np.arange(len(FLAT)) < 11


def mert(decode, start, settings, **options):
    return tune(decode, start, TUNED, settings, **options).trials


def random_sentences(random, count):
    return [random.integers(0, 4, random.integers(4, 12)).tolist() for _ in range(count)]


def random_statistics(random, sentences, each):
    lists = (random_sentences(random, each + 1) for _ in range(sentences))
    rows = [count_matches(Ragged.from_rows(one[1:]), Ragged.from_rows(one[:1])) for one in lists]
    return np.concatenate(rows)


@pytest.mark.parametrize("seed", range(20))
def test_bleu_equals_sacrebleu(seed):
    random = np.random.default_rng(seed)
    hypotheses, *references = (random_sentences(random, 3) for _ in range(2 + seed % 3))
    statistics = sum(
        count_matches(Ragged.from_rows([hypothesis]), Ragged.from_rows(its))[0].astype(np.int64)
        for hypothesis, *its in zip(hypotheses, *references, strict=True)
    )

    def spelt(sentences):
        return [" ".join(map(str, sentence)) for sentence in sentences]

    expected = sacrebleu.corpus_bleu(spelt(hypotheses), list(map(spelt, references)))
    assert bleu(statistics) == pytest.approx(expected.score)


@pytest.mark.parametrize("seed", range(30))
def test_line_search_equals_brute_force(seed):
    random = np.random.default_rng(seed)
    sentences, each, reach = 6, 9, [0.3, 3.0, 1e4][seed % 3]
    statistics = random_statistics(random, sentences, each)
    scores = random.normal(size=(sentences, each))
    # Counting features give many parallel lines.
    slopes = random.integers(-2, 3, scores.shape) if seed % 2 else random.normal(size=scores.shape)
    slopes = slopes.astype(np.float32)
    offsets = np.arange(sentences + 1) * each

    def bleu_at(step):
        chosen = offsets[:-1] + (scores + step * slopes.astype(float)).argmax(axis=1)
        return bleu(statistics[chosen].sum(axis=0))

    crossings = [
        (scores[row, a] - scores[row, b]) / (float(slopes[row, b]) - float(slopes[row, a]))
        for row in range(sentences)
        for a, b in itertools.combinations(range(each), 2)
        if slopes[row, a] != slopes[row, b]
    ]
    points = sorted({-reach, reach, *(x for x in crossings if abs(x) < reach)})
    expected = max(bleu_at((a + b) / 2) for a, b in itertools.pairwise(points))

    step, value = line_search(scores.ravel(), slopes.ravel(), offsets, statistics, -reach, reach)
    assert value == pytest.approx(expected)
    assert bleu_at(step) == pytest.approx(expected)


def toy_decoder(constant_features=False):
    """Lists the 10 best of 60 fixed translations, whose first feature hints at their quality."""
    random = np.random.default_rng(0)
    statistics = random_statistics(random, 40, 60)
    values = random.normal(size=(len(FLAT), len(statistics))).astype(np.float32)
    values[0] += 8 * statistics[:, 1] / statistics[:, 5]
    values[~TUNED] = 0
    values *= not constant_features

    def decode(weights):
        ranks = np.argsort(-(weights @ values).reshape(40, 60), axis=1, kind="stable")[:, :10]
        chosen = (ranks + 60 * np.arange(40)[:, None]).ravel()
        return Pool(chosen // 60, values.take(chosen, axis=1), statistics[chosen])

    return decode


def test_tuning_improves_and_ignores_threads():
    one, many = (mert(toy_decoder(), FLAT, TunerSettings(), threads=n) for n in (1, 4))
    assert max(trial.bleu for trial in one) > one[0].bleu + 5
    assert np.array_equal([trial.weights for trial in one], [trial.weights for trial in many])


def test_constant_features_leave_the_weights_finite():
    (trial,) = mert(toy_decoder(constant_features=True), FLAT, TunerSettings())
    assert np.isfinite(trial.weights).all()
    assert np.array_equal(np.sign(trial.weights), np.sign(FLAT))


def test_interrupted_tuning_goes_on_where_it_stopped(tmp_path):
    decode, calls = toy_decoder(), []

    def dies_once(weights):
        calls.append(weights)
        if len(calls) == 3:
            raise KeyboardInterrupt
        return decode(weights)

    def attempt():
        with checkpoints(tmp_path / "weights", []) as resume:
            return mert(dies_once, FLAT, TunerSettings(), resume=resume)

    with pytest.raises(KeyboardInterrupt):
        attempt()
    resumed, whole = attempt(), mert(decode, FLAT, TunerSettings())
    assert np.array_equal([trial.weights for trial in resumed], [trial.weights for trial in whole])
    assert len(calls) == len(whole) + 1
    assert not list(tmp_path.iterdir())
