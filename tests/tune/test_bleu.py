import numpy as np
import pytest
import sacrebleu

from preorder.core.ragged import Ragged
from preorder.tune.bleu import bleu, count_matches
from tests.tune.toy_lists import random_sentences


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
