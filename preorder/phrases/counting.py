"""From all the occurrences of some target phrases to their distinct pairs."""

from typing import NamedTuple

import numpy as np

from preorder.core.compiled import hot, inline
from preorder.phrases.aligned import AlignedCorpus
from preorder.phrases.codebook import Spans, first_appearances, number_distinct
from preorder.phrases.extraction import LINK_STRIDE, SPAN_FIELDS
from preorder.phrases.lexicon import Lexicon
from preorder.phrases.orientation import ORIENTATIONS

PAIR = np.dtype(
    [
        ("links", "i8"),
        ("count", "i4"),
        ("target_count", "i4"),
        ("target_partners", "i4"),  # distinct source phrases seen with the target phrase
        ("inverse_lexical", "f4"),
        ("direct_lexical", "f4"),
        ("orientation_row", "i4"),
        *SPAN_FIELDS,
    ]
)

# The place of each set of positions, as a bit mask, among all such sets as sorted lists.
_SET_RANKS = np.argsort(
    sorted(
        range(1 << LINK_STRIDE), key=lambda bits: [i for i in range(LINK_STRIDE) if bits >> i & 1]
    )
).astype(np.uint64)


class Counted(NamedTuple):
    pairs: np.ndarray  # PAIR
    orientation_counts: np.ndarray  # the distinct int32 rows: backward, then forward


class _Variants(NamedTuple):
    """The distinct ways in which each pair is linked."""

    pairs: np.ndarray
    links: np.ndarray
    counts: np.ndarray


def source_spans(records: np.ndarray, words: np.ndarray) -> Spans:
    return Spans.of(words, records["source_start"], records["source_length"])


def target_spans(records: np.ndarray, words: np.ndarray) -> Spans:
    return Spans.of(words, records["target_start"], records["target_length"])


def count_pairs(occurrences: np.ndarray, corpus: AlignedCorpus, lexicon: Lexicon) -> Counted:
    """Pairs point at the first occurrence of their target phrase, so that they share its words."""
    sources = source_spans(occurrences, corpus.source.values)
    targets = target_spans(occurrences, corpus.target.values)
    target_of = number_distinct(targets)
    pair_of = _number_rows(target_of, number_distinct(sources))
    firsts = first_appearances(pair_of)
    pair_targets = target_of[firsts]
    inverse, direct = _usual_occurrences(pair_of, occurrences["links"].copy(), len(firsts))
    orientation_counts = _count_orientations(occurrences, pair_of, len(firsts))
    orientation_rows = number_distinct(Spans.of_matrix(orientation_counts))

    pairs = np.empty(len(firsts), PAIR)
    pairs["source_start"], pairs["source_length"] = sources.starts[firsts], sources.lengths[firsts]
    pairs["target_start"] = targets.starts[first_appearances(target_of)][pair_targets]
    pairs["target_length"] = targets.lengths[firsts]
    pairs["links"] = occurrences["links"][direct]
    pairs["count"] = np.bincount(pair_of)
    pairs["target_count"] = np.bincount(target_of)[pair_targets]
    pairs["target_partners"] = np.bincount(pair_targets)[pair_targets]
    pairs["inverse_lexical"] = _lexical_weights(lexicon.source.token_scores, sources.take(inverse))
    pairs["direct_lexical"] = _lexical_weights(lexicon.target.token_scores, targets.take(direct))
    pairs["orientation_row"] = orientation_rows
    return Counted(pairs, orientation_counts[first_appearances(orientation_rows)])


def _number_rows(*columns: np.ndarray) -> np.ndarray:
    return number_distinct(Spans.of_matrix(np.column_stack(columns)))


def _count_orientations(occurrences: np.ndarray, pair_of: np.ndarray, pairs: int) -> np.ndarray:
    counts = np.zeros((pairs, 2 * ORIENTATIONS), np.int32)
    rows = pair_of.astype(np.intp) * (2 * ORIENTATIONS)
    np.add.at(counts.ravel(), rows + occurrences["backward"], np.int32(1))
    np.add.at(counts.ravel(), rows + ORIENTATIONS + occurrences["forward"], np.int32(1))
    return counts


def _usual_occurrences(pair_of: np.ndarray, links: np.ndarray, pairs: int) -> np.ndarray:
    """For each pair, an occurrence with its most frequent links: a row for each direction."""
    variant_of = _number_rows(pair_of, links.view(np.int32).reshape(-1, 2))
    firsts = first_appearances(variant_of)
    variants = _Variants(pair_of[firsts], links[firsts], np.bincount(variant_of))
    inverse, direct = chosen = np.full((2, pairs), -1)
    _choose_variants(variants, LINK_STRIDE, 1, inverse)
    _choose_variants(variants, 1, LINK_STRIDE, direct)
    return firsts[chosen]


@hot
def _choose_variants(variants: _Variants, word_step: int, link_step: int, best: np.ndarray) -> None:
    for variant in range(len(variants.pairs)):
        rival = best[variants.pairs[variant]]
        if rival < 0 or variants.counts[variant] > variants.counts[rival]:
            best[variants.pairs[variant]] = variant
        elif variants.counts[variant] == variants.counts[rival]:
            rank = _tie_rank(variants.links[variant], word_step, link_step)
            if rank > _tie_rank(variants.links[rival], word_step, link_step):
                best[variants.pairs[variant]] = variant


@inline
def _tie_rank(links: int, word_step: int, link_step: int) -> np.uint64:
    """Moses breaks ties by comparing, word by word, the lists of positions linked to each."""
    rank = np.uint64(0)
    for word in range(LINK_STRIDE):
        linked = 0
        for other in range(LINK_STRIDE):
            linked |= (links >> (word * word_step + other * link_step) & 1) << other
        rank = rank << np.uint64(LINK_STRIDE) | _SET_RANKS[linked]
    return rank


def _lexical_weights(token_scores: np.ndarray, spans: Spans) -> np.ndarray:
    weights = np.zeros(len(spans.starts))
    _add_up(token_scores, spans, weights)
    return weights


@hot
def _add_up(token_scores: np.ndarray, spans: Spans, sums: np.ndarray) -> None:
    for row in range(len(sums)):
        for token in range(spans.starts[row], spans.starts[row] + spans.lengths[row]):
            sums[row] += token_scores[token]
