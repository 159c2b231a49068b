"""Learning which source words must be translated, and which target words can do it.

Sparse links let a phrase pair swallow the unlinked words at its edges. That is right for `the` and
wrong for `delete`. A word's equivalents are the words that it is often linked to, and its
companions: those that seldom occur without it, as `Dateiname` seldom does without `file`. It is
essential unless the corpus often omits it: leaves it unlinked, and not merged into a companion.
"""

import numpy as np

from preorder.core.compiled import kernel
from preorder.core.key_table import claim_slots, empty_table
from preorder.core.links import SOURCE, TARGET
from preorder.core.ragged import Ragged
from preorder.phrases.aligned import AlignedCorpus
from preorder.phrases.faithfulness import NONE, Faithfulness, Rules, has_pair, pair_key
from preorder.phrases.lexicon import NULL, Lexicon
from preorder.phrases.negation import find_negation

_OMITTED_SHARE = 0.1  # of its occurrences, from which a word may go untranslated
_CONTENT_SHARE = 0.2  # the same for one that looks like a content word: long, or often merged
_LONG_WORD = 5  # letters
_PRIOR_OCCURRENCES = 10  # so that one omission does not free a rare word
_LINK_SHARE = 0.02  # of either word's links, for two words to be equivalent
_COMPANION_SHARE = 0.5  # of the target word's sentences
_ADDED_SHARE = 0.25  # of a number's sentences, for it to bring another, as a year does its era's
FIRM_COUNT = 3  # how often the corpus must show that a word or phrase brings a number with it


def learn_equivalents(
    faithfulness: Faithfulness, corpus: AlignedCorpus, lexicon: Lexicon, keep_words: bool
) -> None:
    """Without `keep_words`, learn only which numbers a source may bring with it."""
    source, target, _ = rules = faithfulness.rules
    keys = [_linked(lexicon, rules), _added_numbers(corpus, rules)]
    if keep_words:
        source["negates"], target["negates"] = find_negation(corpus, faithfulness)
        companions = _companions(
            corpus.source, _sentences_of_words(corpus.target, len(target)), rules
        )
        omitted, merged = _unlinked(corpus, _key_table([companions]), len(source))
        seen = np.bincount(corpus.source.values, minlength=len(source)) + _PRIOR_OCCURRENCES
        is_long = np.array([len(word) >= _LONG_WORD for word in faithfulness.vocabularies[0].words])
        shares = np.where(is_long | (2 * merged >= omitted), _CONTENT_SHARE, _OMITTED_SHARE)
        has_own_rule = source["negates"] | (source["number"] != NONE)
        source["is_essential"] = source["has_letters"] & ~has_own_rule & (omitted < shares * seen)
        keys.append(companions[source["is_essential"][companions >> 32]])
    faithfulness.rules = rules._replace(equivalents=_key_table(keys))


def _key_table(keys: list[np.ndarray]) -> np.ndarray:
    table = empty_table(sum(map(len, keys)))
    claim_slots(table, np.concatenate(keys))
    return table


def _linked(lexicon: Lexicon, rules: Rules) -> np.ndarray:
    linked = (lexicon.source.words != NULL) & (lexicon.target.words != NULL)
    linked &= rules.source["number"][lexicon.source.words] == NONE
    sources, targets = lexicon.source.words[linked], lexicon.target.words[linked]
    counts = lexicon.counts[linked]
    fewer = np.minimum(np.bincount(sources, counts)[sources], np.bincount(targets, counts)[targets])
    is_firm = (rules.target["number"][targets] == NONE) | (counts >= FIRM_COUNT)
    kept = (counts >= _LINK_SHARE * fewer) & is_firm
    return sources[kept].astype(np.int64) << 32 | targets[kept]


def _added_numbers(corpus: AlignedCorpus, rules: Rules) -> np.ndarray:
    keys, counts = np.unique(_additions(corpus, rules), return_counts=True)
    seen = np.bincount(corpus.source.values)[keys >> 32]
    return keys[(counts > 1) & (counts >= _ADDED_SHARE * seen)]


@kernel
def _additions(corpus: AlignedCorpus, rules: Rules) -> np.ndarray:
    """The key of each source number with each number that its translation adds."""
    keys = [0 for _ in range(0)]  # typed for Numba
    for row in range(len(corpus.source.offsets) - 1):
        source = corpus.source.values[corpus.source.offsets[row] : corpus.source.offsets[row + 1]]
        for word in corpus.target.values[
            corpus.target.offsets[row] : corpus.target.offsets[row + 1]
        ]:
            if rules.target[word].number != NONE:
                own = [each for each in source if rules.source[each].number != NONE]
                if rules.target[word].number not in [rules.source[each].number for each in own]:
                    keys.extend([pair_key(each, word) for each in own])
    return np.array(keys)


@kernel
def _sentences_of_words(text: Ragged, word_count: int) -> Ragged:
    """The sentence of each occurrence, by word."""
    offsets, rows = np.zeros(word_count + 2, np.int64), np.empty(len(text.values), np.int32)
    for word in text.values:
        offsets[word + 2] += 1
    offsets = offsets.cumsum()
    for row in range(len(text.offsets) - 1):
        for word in text.values[text.offsets[row] : text.offsets[row + 1]]:
            rows[offsets[word + 1]] = row
            offsets[word + 1] += 1
    return Ragged(rows, offsets[:-1])


@kernel
def _companions(text: Ragged, sentences: Ragged, rules: Rules) -> np.ndarray:
    """The key of each target word with the source words that most of its sentences have."""
    keys, size = [0 for _ in range(0)], len(rules.source)  # typed for Numba
    counts, last_seen = np.zeros(size, np.int32), np.full(size, -1, np.int64)
    for word in range(len(rules.target)):
        if not rules.target[word].has_letters or rules.target[word].number != NONE:
            continue
        first, stop = sentences.offsets[word], sentences.offsets[word + 1]
        needed = int(_COMPANION_SHARE * (stop - first)) + 1
        for occurrence in range(first, stop):
            row = sentences.values[occurrence]
            for other in text.values[text.offsets[row] : text.offsets[row + 1]]:
                if last_seen[other] < occurrence:
                    counts[other] = 1 if last_seen[other] < first else counts[other] + 1
                    last_seen[other] = occurrence
                    if counts[other] == needed and rules.source[other].has_letters:
                        keys.append(pair_key(other, word))
    return np.array(keys)


@kernel
def _unlinked(
    corpus: AlignedCorpus, companions: np.ndarray, word_count: int
) -> tuple[np.ndarray, np.ndarray]:
    """How often each word is omitted, and how often merged into a neighbour's translation."""
    omitted, merged = np.zeros(word_count, np.int64), np.zeros(word_count, np.int64)
    source, target, links = corpus
    for row in range(len(source.offsets) - 1):
        words = source.values[source.offsets[row] : source.offsets[row + 1]]
        is_linked, is_merged = np.zeros(len(words), np.bool_), np.zeros(len(words), np.bool_)
        for link in links.values[links.offsets[row] : links.offsets[row + 1]]:
            place, partner = link[SOURCE], target.values[target.offsets[row] + link[TARGET]]
            is_linked[place] = True
            for near in (place - 1, place + 1):
                if 0 <= near < len(words):
                    is_merged[near] |= has_pair(companions, words[near], partner)
        for place in range(len(words)):
            if not is_linked[place]:
                (merged if is_merged[place] else omitted)[words[place]] += 1
    return omitted, merged
