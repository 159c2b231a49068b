"""Pairs that would add a negation, because it belongs to other words of their sentence.

From `is not locked`, sparse links give `locked` the negative ending of its translation. A word such
as `invalid` rightly brings a negation, which shows in sentences that have no other.
"""

import numpy as np

from preorder.core.compiled import inline
from preorder.phrases.cells import Corpus, Sentence, word_at
from preorder.phrases.extraction import Box
from preorder.phrases.faithfulness import Rules


@inline
def takes_negation(rules: Rules, corpus: Corpus, sentence: Sentence, box: Box) -> bool:
    """Whether only its target negates, and the rest of the sentence would lose a negation."""
    if not len(rules.target):
        return False
    source, target = sentence.source_start, sentence.target_start
    own = _count(rules.target, corpus, target + box.target_first, target + box.target_last + 1)
    if not own or _count(rules.source, corpus, source + box[0], source + box[1] + 1):
        return False
    left = _count(rules.target, corpus, target, target + sentence.target_length) - own
    return left < _count(rules.source, corpus, source, source + sentence.source_length)


@inline
def _count(words: np.ndarray, corpus: Corpus, start: int, stop: int) -> int:
    count = 0
    for place in range(start, stop):
        count += words[np.uint64(word_at(corpus, place))].negates
    return count
