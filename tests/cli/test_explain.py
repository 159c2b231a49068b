from xml.etree import ElementTree

import pytest

from preorder import Message, PreorderError, Translator
from preorder.explain.explanation import explain
from preorder.explain.sentences import inverted_brackets
from tests.commands import preorder


def test_swaps_account_for_the_new_order(model):
    (explanation,) = explain(
        Translator.load(model, memory=False), "The old dog sees the cat."
    ).sentences
    words = explanation.words
    swaps = {(words(left), words(right)): chance for left, right, chance in explanation.swaps}
    assert swaps["sees", "the cat"] > 0.9
    inverted = {(i, j) for left, right, _ in explanation.swaps for i in left for j in right}
    order = explanation.order
    assert inverted == {(i, j) for at, j in enumerate(order) for i in order[at:] if i < j}


def test_a_bracketing_is_recovered_from_its_order():
    inverted = inverted_brackets([0, 3, 2, 1])
    assert inverted == [(range(2, 3), range(3, 4)), (range(1, 2), range(2, 4))]


def test_the_sentence_stays_text_in_the_terminal_and_the_picture(model, tmp_path):
    sentence = "The dog sees <script> [/bold] :smile: &"
    arguments = (model, sentence, "--pretokenized", "--picture", tmp_path / "links.svg")
    printed = preorder("explain", *arguments).stdout
    assert all(part in printed for part in ("nsubj", "Swaps", "godo", "language_model"))
    assert all(f"{token}  " in printed for token in sentence.split())
    texts = [element.text for element in ElementTree.parse(tmp_path / "links.svg").iter()]
    assert set(sentence.split()) <= set(texts)


@pytest.mark.parametrize("line", ["", "word " * 1001], ids=["empty", "long"])
def test_the_size_of_what_is_explained_is_limited(model, line):
    with pytest.raises(PreorderError, match="1 to 1,000 words"):
        explain(Translator.load(model), line)


def test_a_text_of_several_pieces_is_explained_with_its_forced_terms(model):
    translator = Translator.load(model, glossary={"old dog": "Rex"})
    text = Message("The old dog sees <b>the cat</b>.<br>The cat sees the cat")
    explanation = explain(translator, text)
    assert [explanation.translation.text] == translator.translate_messages([text])
    first, second = explanation.sentences
    assert (first.typed, second.typed) == tuple(text.text.split("<br>"))
    assert ("old dog", "Rex") in [(first.source[a], first.target[b]) for a, b in first.links]
