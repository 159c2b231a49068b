"""What new target text changes in the language model, as an n-gram model of its own.

An n-gram's score is the log of its probability in a linear mixture of the two, less that in the
old one. Added with the language model's weight, it turns that into about the mixture.
"""

import numpy as np

from preorder.core.compiled import hot
from preorder.core.ragged import Ragged
from preorder.core.text import Text, Vocabulary
from preorder.lm.lookup import Automaton, advance
from preorder.lm.model import END_WORD, MARKERS, START_WORD, LanguageModel, escape
from preorder.lm.trie import Level, to_model

_ORDER = 4
_MOST_SHARE = 0.6  # of the mixture, for a large new text
_HALF_SHARE_WORDS = 1000  # in a text that gets half of that
_DISCOUNT = 0.75


def corrections(text: Text, old: LanguageModel) -> LanguageModel:
    vocabulary = Vocabulary([*MARKERS, *map(escape, text.vocabulary.words)])
    bounds, markers = np.repeat(text.sentences.offsets, 2)[1:-1], [START_WORD, END_WORD] * len(text)
    tokens = np.insert(text.sentences.values + len(MARKERS), bounds, markers)
    old_ids = np.append(np.arange(len(MARKERS)), old.encode(text.vocabulary.words))
    old_scores = np.zeros(len(tokens))
    _score(old.automaton, old_ids[tokens], old_scores)
    depths = Ragged.from_lengths(tokens, text.sentences.lengths + 2).positions().values
    share = _MOST_SHARE * len(tokens) / (len(tokens) + _HALF_SHARE_WORDS)

    levels, size = [], len(vocabulary)
    ending, lower = np.zeros(len(tokens), np.int64), np.full(len(tokens), 1 / size)
    for order in range(_ORDER):
        at = np.flatnonzero(depths >= order)
        keys = ending[at - 1] * size + tokens[at]
        distinct = np.unique(keys) if order else np.arange(size)
        ngrams = distinct.searchsorted(keys)
        contexts, words = (each.astype(np.int32) for each in np.divmod(distinct, size))
        counts = np.bincount(ngrams, minlength=len(distinct))
        totals, kinds = (np.bincount(contexts, x)[contexts[ngrams]] for x in (counts, counts > 0))
        lower[at] = (counts[ngrams] - _DISCOUNT + _DISCOUNT * kinds * lower[at]) / totals
        gains = np.bincount(ngrams, np.log(lower[at]) - old_scores[at], len(distinct))
        ratios = np.exp(gains / counts.clip(1)) * (counts > 0)
        scores = np.log(1 - share + share * ratios).astype(np.float32)
        levels.append(Level(contexts, words, scores, np.zeros_like(scores)))
        ending[at] = ngrams
    return to_model(vocabulary, [level for level in levels if len(level.words)])


@hot
def _score(automaton: Automaton, tokens: np.ndarray, scores: np.ndarray) -> None:
    state = automaton.start
    for i in range(len(tokens)):
        if tokens[i] == START_WORD:
            state = automaton.start
        else:
            scores[i], state = advance(automaton, state, tokens[i])
