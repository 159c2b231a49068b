import pickle
import random
import shutil

import pytest

from preorder import Translator
from preorder.core import packed_words
from preorder.core.packed_words import PackedWords, by_word, to_text


@pytest.mark.parametrize("count", [1, 6, 7, 8, 200])
@pytest.mark.parametrize("hashing", [hash, len], ids=["distinct hashes", "colliding hashes"])
def test_they_behave_as_a_list_and_a_dict(monkeypatch, count, hashing):
    monkeypatch.setattr(packed_words, "_WORDS_AT_ONCE", 7)
    monkeypatch.setattr(packed_words, "hash", hashing, raising=False)
    draw = random.Random(count)
    words = ["".join(draw.choices("aé語😀\u2028", k=draw.randint(1, 3))) for _ in range(count)]
    packed = pickle.loads(pickle.dumps(PackedWords(to_text(words))))
    assert list(packed) == words
    assert [packed[at] for at in range(-count, count)] == 2 * words
    assert packed[::-2] == words[::-2]
    with pytest.raises(IndexError):
        packed[count]

    expected = dict(zip(words, range(count), strict=True))
    found = pickle.loads(pickle.dumps(by_word(packed, range(count))))
    assert (dict(found), len(found)) == (expected, len(expected))
    assert (found.get("b"), "" in found) == (None, False)


def test_a_model_translates_and_learns_alike_when_they_are_packed(model, tmp_path, monkeypatch):
    lines = (model.parents[3] / "data" / "test.en").read_text().splitlines()[:30]

    def results(name):
        translator = Translator.load(shutil.copytree(model, tmp_path / name), memory=False)
        before = translator.nbest([*lines, lines[0].upper()], 3)
        translator.learn([(f"{lines[0]} zebra", "zebroid")])
        return translator, (before, translator.translate(["zebra", *lines]))

    _, expected = results("plain")
    monkeypatch.setattr(packed_words, "PACKED_FROM", 1)
    translator, found = results("packed")
    assert isinstance(translator.decoder.model.vocabulary.words, PackedWords)
    assert found == expected
