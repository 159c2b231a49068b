"""spaCy's installed models."""

from pathlib import Path
from typing import Any

import spacy
from spacy.tokens import Doc

from preorder.core.errors import PreorderError
from preorder.core.storage import Stored
from preorder.core.text import Text
from preorder.core.trees import ROOT, Trees
from preorder.syntax.sources import stanza_language
from preorder.syntax.words import BLANK, Word, to_trees, with_one_root

_PIPELINE = "pipeline"
_UNUSED = ["ner", "lemmatizer", "senter"]


def fetch(folder: Path, language: str, model: str) -> dict[str, Any]:
    """Copy what tagging and parsing need of an installed model."""
    pipeline = spacy.load(model, exclude=_UNUSED)
    if not pipeline.has_pipe("parser") or pipeline.lang != stanza_language(language).split("-")[0]:
        raise PreorderError(f"spaCy's {model} has no parser for {language!r}: name another model")
    pipeline.to_disk(folder / _PIPELINE, exclude=["tokenizer"])
    return {}


class Backend:
    """It stays on the CPU whatever `gpu` says."""

    block_size = 200
    cutter = None

    def __init__(self, folder: Path, stored: Stored, gpu: bool) -> None:
        # Some languages' own tokenizers need further packages, and none is ever called.
        plain = {"nlp": {"tokenizer": {"@tokenizers": "spacy.Tokenizer.v1"}}}
        self._pipeline = spacy.load(folder / _PIPELINE, exclude=["tokenizer"], config=plain)

    def parse(self, text: Text) -> Trees:
        # One at a time, because a network's output shifts with the shape of its batch.
        return to_trees([self._parse(tokens) for tokens in text])

    def _parse(self, tokens: list[str]) -> list[Word]:
        starts: list[bool | int | None] = [position == 0 for position in range(len(tokens))]
        parsed = self._pipeline(Doc(self._pipeline.vocab, tokens, sent_starts=starts))
        return with_one_root([_word(token) for token in parsed])


def _word(token: Any) -> Word:
    head, label = (ROOT, "root") if token.head.i == token.i else (token.head.i, token.dep_)
    return Word(token.text, token.pos_ or "X", token.tag_ or BLANK, head, label or "dep")
