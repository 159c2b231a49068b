"""From all the pairs of some source phrases to the scored entries that are kept."""

import numpy as np

from preorder.core.ragged import Ragged
from preorder.phrases.aligned import AlignedCorpus
from preorder.phrases.assembly import Entries
from preorder.phrases.codebook import Spans, number_distinct
from preorder.phrases.counting import source_spans, target_spans
from preorder.phrases.extraction import LINK_STRIDE
from preorder.phrases.lookup import LOWEST_SCORE
from preorder.phrases.settings import PhraseSettings, Smoothing
from preorder.phrases.smoothing import Marginals, conditional_probabilities

# Ranks a phrase's options before any weights are tuned. p(e|f) leads, because p(f|e) alone favours
# rare target phrases; the lexical weights order the many pairs that were seen once.
RANKING_WEIGHTS = (0.5, 0.25, 1.0, 0.25)


def score_pairs(
    pairs: np.ndarray,
    corpus: AlignedCorpus,
    count_of_counts: np.ndarray,
    orientations: Spans,
    settings: PhraseSettings,
) -> Entries:
    """Each source phrase's options come best first. Pruning leaves the others' scores unchanged."""
    source_of = number_distinct(source_spans(pairs, corpus.source.values)).astype(np.intp)
    scores = _four_scores(pairs, source_of, settings.smoothing, count_of_counts)
    kept = _best_first(pairs, source_of, scores)
    if settings.max_singleton_length:
        short = pairs["source_length"] <= settings.max_singleton_length
        kept = kept[(short | (pairs["count"] > 1))[kept]]
    if settings.max_options:
        kept = kept[ranks_in_groups(source_of[kept]) < settings.max_options]
    pairs = pairs.take(kept)
    return Entries(
        source_spans(pairs, corpus.source.values),
        target_spans(pairs, corpus.target.values),
        _unpack_links(pairs["links"]),
        orientations.take(pairs["orientation_row"]),
        scores.take(kept, 0),
    )


def ranks_in_groups(groups: np.ndarray) -> np.ndarray:
    """Each item's place among its equals, given their sorted group numbers."""
    sizes = np.bincount(groups)
    return np.arange(len(groups)) - (np.cumsum(sizes) - sizes)[groups]


def _four_scores(
    pairs: np.ndarray, source_of: np.ndarray, smoothing: Smoothing, count_of_counts: np.ndarray
) -> np.ndarray:
    counts = pairs["count"]
    source = Marginals(np.bincount(source_of, counts)[source_of], np.bincount(source_of)[source_of])
    target = Marginals(pairs["target_count"], pairs["target_partners"])
    method = smoothing, count_of_counts
    scores = np.empty((len(pairs), 4), np.float32)
    scores[:, 0] = np.log(conditional_probabilities(counts, source, target, *method))
    scores[:, 1] = pairs["inverse_lexical"]
    scores[:, 2] = np.log(conditional_probabilities(counts, target, source, *method))
    scores[:, 3] = pairs["direct_lexical"]
    return np.maximum(scores, LOWEST_SCORE, out=scores)


def _best_first(pairs: np.ndarray, source_of: np.ndarray, scores: np.ndarray) -> np.ndarray:
    """Order by source phrase and merit. Ties go to the target phrase that the corpus has first."""
    merits = sum(weight * column for weight, column in zip(RANKING_WEIGHTS, scores.T, strict=True))
    costs = np.abs(merits).view(np.int32)  # floats without a sign sort as their bits do
    order = np.argsort(pairs["target_start"].astype(np.int64) << 8 | pairs["target_length"])
    return order[np.argsort((source_of << 32 | costs)[order], kind="stable")]


def _unpack_links(packed: np.ndarray) -> Spans:
    distinct, link_set_of = np.unique(packed, return_inverse=True)
    bits = np.unpackbits(distinct.astype("<i8").view(np.uint8), bitorder="little")
    link_sets, places = np.divmod(np.flatnonzero(bits.view(np.bool_)), LINK_STRIDE**2)
    links = np.column_stack(np.divmod(places, LINK_STRIDE)).astype(np.int16)
    rows = Ragged.from_lengths(links.view(np.int32).ravel(), np.bincount(link_sets))
    return Spans.of_ragged(rows).take(link_set_of)
