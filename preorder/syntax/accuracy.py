"""Scoring a parser against a treebank, on the treebank's words and the parser's own tags."""

from collections.abc import Sequence

import numpy as np

from preorder.core.text import Text
from preorder.syntax.parser import Parser
from preorder.syntax.words import Word, to_text, to_trees


def accuracy(parser: Parser, sentences: Sequence[Sequence[Word]]) -> dict[str, float]:
    """Percentages of all words. As in the CoNLL 2018 task, LAS ignores the labels' subtypes."""
    gold = to_trees(sentences)
    found = parser.parse(to_text(sentences), 1, max_length=max(map(len, sentences)))
    attached = found.heads.values == gold.heads.values
    right = {
        "UPOS": _same(found.tags, gold.tags),
        "XPOS": _same(found.fine_tags, gold.fine_tags),
        "UAS": attached,
        "LAS": attached & _same(_universal(found.labels), _universal(gold.labels)),
    }
    return {name: round(100 * float(words.mean()), 2) for name, words in right.items()}


def _same(found: Text, gold: Text) -> np.ndarray:
    return found.ids_in(gold.vocabulary).values == gold.sentences.values


def _universal(labels: Text) -> Text:
    return labels.respell(label.partition(":")[0] for label in labels.vocabulary.words)
