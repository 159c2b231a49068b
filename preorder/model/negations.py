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


def lacks_negation(table: Phrases, sentence: Sentence, draft: Draft) -> bool:
    """Whether the source has such a negation, and the translation has too few of its own."""
    guard = table.guard if isinstance(table, PhraseIndex) else None
    if not guard or not (sure_after := _SURE_AFTER.get(guard.languages.source)):
        return False
    words = [word.lower() for word in sentence.words]
    if sure_after.keys().isdisjoint(words):
        return False
    steps = enumerate(pairwise([_START, *words[:-1]]))
    places = [at for at, (before, word) in steps if before in sure_after.get(word, ())]
    if not (places := [at for at in places if words[at + 1].isalpha()]):  # and not `no. 5`
        return False
    guarded = _negate(guard.vocabularies[0], guard.rules.source, sentence.words)
    if guarded[places].all():
        return False
    guarded[places] = True
    written = [each.word or "" for each in draft.words()[0]]
    return _negate(guard.vocabularies[1], guard.rules.target, written).sum() < guarded.sum()


def _negate(vocabulary: Vocabulary, rules: np.ndarray, words: list[str]) -> np.ndarray:
    ids = vocabulary.encode(words)
    return (ids >= 0) & (rules["negates"][ids] != 0)
