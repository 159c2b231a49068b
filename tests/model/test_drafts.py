"""Texts of several pieces, and their n-best lists."""

import itertools
import subprocess
import sys

import numpy as np
import pytest

from preorder import Message, PreorderError
from preorder.corpus.pieces import cut
from preorder.corpus.processor import TextProcessor
from preorder.model.arguments import check_list_size
from preorder.model.choices import best_choices
from preorder.model.dev_set import DevSet
from tests.model.test_faithful import WORDS, system


@pytest.mark.parametrize("seed", range(20))
def test_a_texts_best_translations_are_the_best_choices_among_its_pieces(seed):
    random = np.random.default_rng(seed)
    count, pieces = int(random.integers(1, 30)), random.integers(1, 5)
    scores = [-np.sort(random.random(random.integers(1, 9))) for _ in range(pieces)]
    choices = sorted(
        itertools.product(*(range(len(own)) for own in scores)),
        key=lambda rows: -sum(own[row] for own, row in zip(scores, rows, strict=True)),
    )
    assert list(map(tuple, best_choices(scores, count).tolist())) == choices[:count]


def test_tuning_sees_a_line_of_several_sentences_as_translating_does():
    translator = system(WORDS, "de")
    line = "Delete the file. You cannot delete the user. Open the image."
    (expected,), decoder = translator.nbest([line], 5), translator.decoder
    source, references = translator.read(["", line]), [["", expected[0].text]]
    assert len(source.batch.rows) == 3
    dev = DevSet(translator.reorderer.processor, source, references, decoder.model, False)
    pool = dev.decode(decoder.settings, 5, 1, decoder.weights)
    assert pool.scores(decoder.weights) == pytest.approx([x.score for x in expected], abs=1e-3)
    assert pool.bleu(decoder.weights) == pytest.approx(100)


@pytest.mark.parametrize(
    "sentences",
    [
        ["He climbed Mt. Hiei.", "It is in Vol. 2 of the book."],
        ["Kanera (syn. Kaneyoshi) ruled.", "Set the DNS.", "5 files are left."],
        ["Sony Co. Ltd. is approx. 180 km away, etc. and so on."],
    ],
)
def test_a_line_and_a_message_are_cut_at_the_same_sentence_ends(sentences):
    read = TextProcessor("en", "de").read
    for text in (" ".join(sentences), Message(" ".join(sentences))):
        sizes = [len(piece.extent) for piece in cut(read(text), 100)]
        assert sizes == [len(read(each).tokens) for each in sentences]


@pytest.mark.slow
def test_the_longest_list_of_a_long_line_fits_in_memory(model):
    line = " ".join(["The old dog sees the cat in the garden."] * 250)[:10_000]
    script = (
        "import resource, sys; from preorder import Translator\n"
        "(found,) = Translator.load(sys.argv[1]).nbest([sys.argv[2]], 10_000)\n"
        "print(len(found), resource.getrusage(resource.RUSAGE_SELF).ru_maxrss >> 10)"
    )
    printed = subprocess.check_output([sys.executable, "-c", script, model, line], text=True)
    count, megabytes = map(int, printed.split())
    assert count == 10_000
    assert megabytes < 3000


def test_a_list_too_large_for_memory_is_refused_with_the_size_that_fits():
    check_list_size(["a" * 10_000], 10_000)
    with pytest.raises(PreorderError, match="ask for 5,000 at most"):
        check_list_size(["short", "a" * 20_000], 10_000)
