"""Run by name in an environment that has spaCy. It needs no trained model."""

import spacy

from preorder.core.text import Text
from preorder.syntax.spacy_backend import Backend, fetch
from preorder.syntax.words import to_words


def test_an_untrained_pipeline_gives_a_tree_over_our_tokens(tmp_path):
    pipeline = spacy.blank("en")
    pipeline.add_pipe("tagger").add_label("NN")
    pipeline.add_pipe("parser").add_label("nsubj")
    pipeline.initialize()
    pipeline.to_disk(tmp_path / "model")
    fetch(tmp_path, "en", str(tmp_path / "model"))
    text = Text.from_tokens([["I", "cannot", "go"]])
    (words,) = to_words(text, Backend(tmp_path, None, gpu=False).parse(text))
    assert [word.head for word in words].count(-1) == 1
    assert [word.fine_tag for word in words] == ["NN"] * 3
