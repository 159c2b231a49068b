"""Negations that the table cannot guard, because the corpus mostly uses the word for another thing.

In text about Japan, `no` is nearly always part of a name: `FUJIWARA no Michinaga`. The word before
it tells when it negates, and a phrase may not hold that word, so whole translations are judged.
"""

from itertools import pairwise

import numpy as np

from preorder.core.text import Vocabulary
from preorder.corpus.sentence import Sentence
from preorder.model.drafts import Draft
from preorder.phrases.index import PhraseIndex
from preorder.phrases.spelling import Phrases

_START = ""
_VERBS = """is are was were be been being 's ’s has have had having with
    make makes made take takes took leave leaves left give gives gave find finds found"""
# For a source language, each such word with those after which it surely negates.
_SURE_AFTER = {"en": {"no": frozenset([_START, *_VERBS.split()])}}


def needed_negations(table: Phrases, sentence: Sentence) -> int:
    """How many a translation must have, if the source has such a negation. Or else 0."""
    guard = table.guard if isinstance(table, PhraseIndex) else None
    if not guard or not (sure_after := _SURE_AFTER.get(guard.languages.source)):
        return 0
    words = [word.lower() for word in sentence.words]
    if sure_after.keys().isdisjoint(words):
        return 0
    steps = enumerate(pairwise([_START, *words[:-1]]))
    places = [at for at, (before, word) in steps if before in sure_after.get(word, ())]
    if not (places := [at for at in places if words[at + 1].isalpha()]):  # and not `no. 5`
        return 0
    guarded = _negate(guard.vocabularies[0], guard.rules.source, sentence.words)
    if guarded[places].all():
        return 0
    guarded[places] = True
    return int(guarded.sum())


def negations(table: Phrases, draft: Draft) -> int:
    assert isinstance(table, PhraseIndex)
    assert table.guard
    written = [each.word or "" for each in draft.words()[0]]
    return int(_negate(table.target_vocabulary, table.guard.rules.target, written).sum())


def _negate(vocabulary: Vocabulary, rules: np.ndarray, words: list[str]) -> np.ndarray:
    ids = vocabulary.encode(words)
    return (ids >= 0) & (rules["negates"][ids] != 0)
