"""Learning which source words must be translated, and which target words can do it.

Sparse links let a phrase pair swallow the unlinked words at its edges. That is right for `the` and
wrong for `delete`. A word's equivalents are the words that it is often linked to, and its
companions: those that seldom occur without it, as `Dateiname` seldom does without `file`. It is
essential unless the corpus often omits it: leaves it unlinked, and not merged into a companion.
"""

from collections.abc import Iterator
from pathlib import Path
from typing import NamedTuple

import numpy as np

from preorder.core.blocks import count_values, release
from preorder.core.compiled import hot, inline, kernel
from preorder.core.key_table import claim_slots, empty_table
from preorder.core.links import SOURCE, TARGET
from preorder.core.parallel import chunks
from preorder.core.ragged import Ragged
from preorder.core.scratch import scratch_array
from preorder.core.suffixes import word_blocks
from preorder.phrases.aligned import AlignedCorpus
from preorder.phrases.cells import NOWHERE
from preorder.phrases.faithfulness import FIRM_COUNT, NONE, Faithfulness, Rules, has_pair, pair_key
from preorder.phrases.lexicon import NULL, Lexicon
from preorder.phrases.negation import find_negation

_OMITTED_SHARE = 0.1  # of its occurrences, from which a word may go untranslated
_CONTENT_SHARE = 0.2  # the same for one that looks like a content word: long, or often merged
_LONG_WORD = 5  # letters
_PRIOR_OCCURRENCES = 10  # so that one omission does not free a rare word
_LINK_SHARE = 0.02  # of either word's links, for two words to be equivalent
_COMPANION_SHARE = 0.5  # of the target word's sentences
_CHANCE = 3  # times its share of all sentences, or `the` would accompany every word
_ADDED_SHARE = 0.25  # of a number's sentences, for it to bring another, as a year does its era's
_NEGATION_SENTENCES = 400_000  # a sample of this size shows the words that negate
_AT_ONCE = 1 << 20


class Equivalents(NamedTuple):
    is_essential: np.ndarray  # for each source word
    table: np.ndarray  # a `core.key_table` of `pair_key`
    # A target word that is seen once has no keys. Its companions are all its source's rare words.
    is_rare: np.ndarray
    is_lone: np.ndarray

    def supports(self, part: AlignedCorpus) -> Ragged:
        """Each essential word that is linked to no equivalent, with each one in its sentence.

        One that has none is paired with `NOWHERE`.
        """
        offsets, room = np.zeros_like(part.source.offsets), len(part.source.values) + 1
        while True:
            found = np.empty((room, 2), np.int16)
            _supports(self, part, Ragged(found, offsets))
            if (room := offsets[-1]) <= len(found):
                return Ragged(found[:room], offsets)

    def keep(self, sources: np.ndarray, targets: np.ndarray) -> np.ndarray:
        """Whether each target word may stand for a source word that it was linked to."""
        kept = ~self.is_essential[sources]
        _keep(self, sources, targets, kept)
        return kept


def learn_numbers(faithfulness: Faithfulness, corpus: AlignedCorpus, lexicon: Lexicon) -> None:
    """Which numbers a source word may bring with it."""
    rules = faithfulness.rules
    linked = _linked(lexicon, rules)
    is_number = rules.target["number"][linked.astype(np.int32)] != NONE
    keys, counts = np.unique(_additions(corpus, rules), return_counts=True)
    corpus.release()
    seen = count_values(corpus.source.values, len(rules.source))[keys >> 32]
    keys = np.append(linked[is_number], keys[(counts > 1) & (counts >= _ADDED_SHARE * seen)])
    faithfulness.rules = rules._replace(brought=empty_table(len(keys)))
    claim_slots(faithfulness.rules.brought, keys)


def learn_words(
    faithfulness: Faithfulness, corpus: AlignedCorpus, lexicon: Lexicon, scratch: Path | None
) -> Equivalents:
    """Which words negate, and which are essential."""
    source, target, _ = rules = faithfulness.rules
    rows = corpus.source.row_count
    sample = corpus.take(range(0, rows, 1 + rows // _NEGATION_SENTENCES))
    source["negates"], target["negates"] = find_negation(sample, faithfulness)

    offsets = np.append(0, count_values(corpus.target.values, len(target)).cumsum())
    sentences = Ragged(scratch_array(offsets[-1], np.int32, scratch), offsets)
    _list_sentences(corpus.target, offsets.copy(), sentences.values)
    corpus.release()
    may_accompany = target["has_letters"] & (target["number"] == NONE)
    counts = count_values(corpus.source.values, len(source))
    shares = np.maximum(
        _CHANCE * counts / rows, np.where(source["has_letters"], _COMPANION_SHARE, 1)
    )
    companions = [
        _companions(corpus.source, sentences, shares, block.start + np.flatnonzero(wanted))
        for block in word_blocks(offsets, 8 * _AT_ONCE)
        for wanted in [may_accompany[block] & (np.diff(offsets[block.start : block.stop + 1]) > 1)]
    ]
    corpus.release()
    release(sentences.values)
    linked, is_lone = _linked(lexicon, rules), may_accompany & (sentences.lengths == 1)
    table = empty_table(sum(map(len, companions)) + len(linked), scratch)
    for keys in companions:
        claim_slots(table, keys)

    equivalents = Equivalents(np.zeros(len(source), np.bool_), table, shares < 1, is_lone)
    (omitted, merged), seen = _unlinked(corpus, equivalents), counts + _PRIOR_OCCURRENCES
    is_long = np.array([len(word) >= _LONG_WORD for word in faithfulness.vocabularies[0].words])
    shares = np.where(is_long | (2 * merged >= omitted), _CONTENT_SHARE, _OMITTED_SHARE)
    has_own_rule = source["negates"] | (source["number"] != NONE)
    source["is_essential"] = source["has_letters"] & ~has_own_rule & (omitted < shares * seen)
    claim_slots(table, linked)
    return equivalents._replace(is_essential=source["is_essential"].copy())


def inherit_words(faithfulness: Faithfulness, known: Faithfulness, lexicon: Lexicon) -> Equivalents:
    """For a corpus too small to learn from. Known words keep their rules, and others matter."""
    source, target, _ = faithfulness.rules
    source["is_essential"] = source["has_letters"] & (source["number"] == NONE)
    for side in (SOURCE, TARGET):
        ids = known.vocabularies[side].encode(faithfulness.vocabularies[side].words)
        for rule in ("is_essential", "negates"):
            faithfulness.rules[side][rule][ids >= 0] = known.rules[side][rule][ids[ids >= 0]]
    keys = _linked(lexicon, faithfulness.rules)
    table, nothing = empty_table(len(keys)), np.zeros(len(source) + len(target), np.bool_)
    claim_slots(table, keys)
    return Equivalents(source["is_essential"].copy(), table, nothing, nothing)


def _linked(lexicon: Lexicon, rules: Rules) -> np.ndarray:
    def firm_links() -> Iterator[tuple[np.ndarray, np.ndarray, np.ndarray]]:
        for some in chunks(len(lexicon.keys), _AT_ONCE):
            sources, targets = lexicon.words(slice(some.start, some.stop))
            kept = (sources != NULL) & (targets != NULL) & (rules.source["number"][sources] == NONE)
            yield sources[kept], targets[kept], lexicon.counts[some.start : some.stop][kept]

    source_links, target_links = np.zeros(len(rules.source)), np.zeros(len(rules.target))
    for sources, targets, counts in firm_links():
        source_links += np.bincount(sources, counts, len(source_links))
        target_links += np.bincount(targets, counts, len(target_links))
    keys = []
    for sources, targets, counts in firm_links():
        fewer = np.minimum(source_links[sources], target_links[targets])
        is_firm = (rules.target["number"][targets] == NONE) | (counts >= FIRM_COUNT)
        kept = (counts >= _LINK_SHARE * fewer) & is_firm
        keys.append(sources[kept].astype(np.int64) << 32 | targets[kept])
    return np.concatenate(keys)


@inline
def _stands_for(equivalents: Equivalents, source: int, target: int) -> bool:
    """For two words of one sentence pair."""
    is_companion = equivalents.is_lone[target] and equivalents.is_rare[source]
    return is_companion or has_pair(equivalents.table, source, target)


@hot
def _keep(
    equivalents: Equivalents, sources: np.ndarray, targets: np.ndarray, kept: np.ndarray
) -> None:
    for i in range(len(kept)):
        kept[i] |= _stands_for(equivalents, sources[i], targets[i])


@hot
def _supports(equivalents: Equivalents, part: AlignedCorpus, found: Ragged) -> None:
    """Counts even those that lack room."""
    source, target, links = part
    count = 0
    for row in range(len(source.offsets) - 1):
        partners = target.values[target.offsets[row] : target.offsets[row + 1]]
        link = links.offsets[row]
        for place in range(source.offsets[row + 1] - source.offsets[row]):
            word = source.values[source.offsets[row] + place]
            needs, before = equivalents.is_essential[word], count
            while link < links.offsets[row + 1] and links.values[link, SOURCE] == place:
                partner, link = partners[links.values[link, TARGET]], link + 1
                needs = needs and not _stands_for(equivalents, word, partner)
            for other in range((len(partners) + 1) * needs):
                is_past = other == len(partners)
                if count == before if is_past else _stands_for(equivalents, word, partners[other]):
                    entry = found.values[min(count, len(found.values) - 1)]
                    entry[SOURCE], entry[TARGET] = place, NOWHERE if is_past else other
                    count += 1
        found.offsets[row + 1] = count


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
def _list_sentences(text: Ragged, cursors: np.ndarray, rows: np.ndarray) -> None:
    """The sentence of each occurrence, by word."""
    for row in range(len(text.offsets) - 1):
        for word in text.values[text.offsets[row] : text.offsets[row + 1]]:
            rows[cursors[word]] = row
            cursors[word] += 1


@kernel
def _companions(
    text: Ragged, sentences: Ragged, shares: np.ndarray, words: np.ndarray
) -> np.ndarray:
    """Each target word's key with the source words in over their share of its sentences."""
    keys, size = [0 for _ in range(0)], len(shares)  # typed for Numba
    counts, last_seen = np.zeros(size, np.int32), np.full(size, -1, np.int64)
    for word in words:
        first, stop = sentences.offsets[word], sentences.offsets[word + 1]
        for occurrence in range(first, stop):
            row = sentences.values[occurrence]
            for other in text.values[text.offsets[row] : text.offsets[row + 1]]:
                if last_seen[other] < occurrence:
                    counts[other] = 1 if last_seen[other] < first else counts[other] + 1
                    last_seen[other] = occurrence
                    if counts[other] == int(shares[other] * (stop - first)) + 1:
                        keys.append(pair_key(other, word))
    return np.array(keys)


@kernel
def _unlinked(corpus: AlignedCorpus, companions: Equivalents) -> tuple[np.ndarray, np.ndarray]:
    """How often each word is omitted, and how often merged into a neighbour's translation."""
    omitted, merged = np.zeros((2, len(companions.is_essential)), np.int64)
    source, target, links = corpus
    for row in range(len(source.offsets) - 1):
        words = source.values[source.offsets[row] : source.offsets[row + 1]]
        is_linked, is_merged = np.zeros(len(words), np.bool_), np.zeros(len(words), np.bool_)
        own = links.values[links.offsets[row] : links.offsets[row + 1]]
        for link in own:
            is_linked[link[SOURCE]] = True
        for link in own:
            place, partner = link[SOURCE], target.values[target.offsets[row] + link[TARGET]]
            for near in (place - 1, place + 1):
                if 0 <= near < len(words) and not is_linked[near]:
                    is_merged[near] |= _stands_for(companions, words[near], partner)
        for place in range(len(words)):
            if not is_linked[place]:
                (merged if is_merged[place] else omitted)[words[place]] += 1
    return omitted, merged
