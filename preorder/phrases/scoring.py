"""From the pairs of some source phrases to the scored options that are kept.

Phrase probabilities are smoothed as in Foster, Kuhn and Johnson (2006).
"""

import math
from typing import NamedTuple

import numpy as np

from preorder.core.compiled import hot, inline
from preorder.core.ragged import Ragged
from preorder.core.ranking import best_first
from preorder.phrases.counting import Tally
from preorder.phrases.faithfulness import KEEP
from preorder.phrases.lookup import LOWEST_SCORE
from preorder.phrases.orientation import ORIENTATIONS
from preorder.phrases.settings import PhraseSettings

# Ranks a phrase's options before any weights are tuned. p(e|f) leads, because p(f|e) alone favours
# rare target phrases; the lexical weights order the many pairs that were seen once.
RANKING_WEIGHTS = (0.5, 0.25, 1.0, 0.25)
CORPUS_VALUES = 2  # for each corpus, if there are several

OPTION = np.dtype(
    [
        ("links", "i8"),
        ("scores", "4f4"),  # as `lookup.translation_score` gives them
        ("orientations", f"{2 * ORIENTATIONS}u2"),
        ("target_start", "i4"),
        ("target_length", "u1"),
    ]
)

_RELIABLE_COUNT = 9  # Good-Turing leaves this count and higher ones as they are
_MAX_DISCOUNT = 0.9  # else a corpus with no repeated pair would rest on the back-off alone
_POOLED_PAIRS = 2.0  # the weight of all corpora in one corpus's probabilities
_NO_LIMIT = 1 << 40


class Scoring(NamedTuple):
    shares: np.ndarray  # of each count up to `_RELIABLE_COUNT`, what Good-Turing keeps
    discount: float  # Kneser-Ney's
    all_pairs: int  # distinct ones
    max_options: int
    max_singleton_length: int

    @staticmethod
    def of(settings: PhraseSettings, count_of_counts: np.ndarray) -> "Scoring":
        shares, discount = np.ones(_RELIABLE_COUNT + 1), 0.0
        if settings.smoothing == "kneser-ney":
            once, twice = count_of_counts[1:3].tolist()
            discount = min(once / max(once + 2 * twice, 1), _MAX_DISCOUNT)
        elif settings.smoothing == "good-turing":
            shares = _good_turing_shares(count_of_counts)
        limits = settings.max_options or _NO_LIMIT, settings.max_singleton_length or _NO_LIMIT
        return Scoring(shares, discount, max(int(count_of_counts.sum()), 1), *limits)


class Options(NamedTuple):
    records: Ragged  # OPTION, a row for each source phrase, best first
    by_corpus: np.ndarray  # float32 [option, value]; with one corpus there are no values


class _Work(NamedTuple):
    """Room for one source phrase's pairs."""

    scores: np.ndarray
    by_corpus: np.ndarray
    merits: np.ndarray
    best: np.ndarray
    totals: np.ndarray  # for each corpus


class _Totals(NamedTuple):
    """Of a source phrase's pairs."""

    weight: float  # their summed counts
    seen: int
    partners: int


def _good_turing_shares(count_of_counts: np.ndarray) -> np.ndarray:
    """The share of each count that is kept: as in Moses, it never falls as the count rises."""
    counts = np.arange(1, _RELIABLE_COUNT)
    frequencies = count_of_counts + 0.1
    shares = (counts + 1) * frequencies[counts + 1] / (counts * frequencies[counts])
    return np.maximum.accumulate(np.concatenate([[0.01], np.minimum(shares, 1), [1]]))


def score_pairs(tally: Tally, scoring: Scoring) -> Options:
    """Pruning leaves the other options' scores unchanged."""
    sizes, corpora = tally.pairs.lengths, tally.counts.shape[1]
    room, most = np.minimum(sizes, scoring.max_options).sum(), int(sizes.max(initial=0))
    width, offsets = CORPUS_VALUES * corpora * (corpora > 1), np.zeros_like(tally.pairs.offsets)
    records, by_corpus = np.empty(room, OPTION), np.empty((room, width), np.float32)
    work = _Work(
        np.empty((most, 4), np.float32),
        np.empty((most, width), np.float32),
        np.empty(most),
        np.empty(min(most, scoring.max_options), np.int64),
        np.empty(corpora),
    )
    _score_all(tally, scoring, work, Options(Ragged(records, offsets), by_corpus))
    return Options(Ragged(records[: offsets[-1]], offsets), by_corpus[: offsets[-1]])


@hot
def _score_all(tally: Tally, scoring: Scoring, work: _Work, kept: Options) -> None:
    offsets = tally.pairs.offsets
    for phrase in range(len(offsets) - 1):
        first, stop, size = offsets[phrase], offsets[phrase + 1], kept.records.offsets[phrase]
        pairs = tally.pairs.values[first:stop]
        best = work.best[: _score(pairs, tally.counts[first:stop], scoring, work)]
        for rank in range(best_first(work.merits[: len(pairs)], best)):
            row = best[rank]
            _keep(pairs[row], work.scores[row], work.by_corpus[row], kept, size + rank)
        kept.records.offsets[phrase + 1] = size + len(best)


@inline
def _score(pairs: np.ndarray, counts: np.ndarray, scoring: Scoring, work: _Work) -> int:
    """Returns how many pairs may be kept. The others have the lowest merit."""
    scores, by_corpus, merits, _, by_corpus_totals = work
    totals, usable = _totals(pairs, counts, by_corpus_totals), 0
    for row in range(len(pairs)):
        pair, merits[row] = pairs[row], -np.inf
        if pair.verdict != KEEP or (
            pair.seen == 1 and pair.source_length > scoring.max_singleton_length
        ):
            continue
        count = 0.0
        for corpus in range(counts.shape[1]):
            count += counts[row, corpus]
        _four_scores(pair, count, totals, scoring, scores[row])
        merit, usable = 0.0, usable + 1
        for k in range(4):
            merit += RANKING_WEIGHTS[k] * scores[row, k]
        if by_corpus.shape[1]:
            gain = _compare_corpora(counts[row], by_corpus_totals, totals, count, by_corpus[row])
            merit += (RANKING_WEIGHTS[2] + RANKING_WEIGHTS[3]) * gain  # as if both were its own
        merits[row] = merit
    return usable


@inline
def _totals(pairs: np.ndarray, counts: np.ndarray, by_corpus: np.ndarray) -> _Totals:
    count, seen, partners = 0.0, 0, 0
    for corpus in range(len(by_corpus)):
        by_corpus[corpus] = 0
    for row in range(len(pairs)):
        if pairs[row].verdict == KEEP:
            seen, partners = seen + pairs[row].seen, partners + 1
            for corpus in range(len(by_corpus)):
                by_corpus[corpus] += counts[row, corpus]
                count += counts[row, corpus]
    return _Totals(count, seen, partners)


@inline
def _four_scores(
    pair: np.record, count: float, source: _Totals, scoring: Scoring, scores: np.ndarray
) -> None:
    count *= scoring.shares[min(pair.seen, _RELIABLE_COUNT)] - scoring.discount / pair.seen
    back_off = scoring.discount * source.partners * pair.target_partners / scoring.all_pairs
    # A sample may make too much of a pair, and a tuple's empty target has no count of its own.
    scores[0] = min(math.log((count + back_off) / pair.target_count), 0.0)
    scores[2] = min(math.log(count / source.weight + back_off / source.seen), 0.0)
    scores[1], scores[3] = pair.inverse_lexical, pair.direct_lexical
    for k in range(4):
        scores[k] = max(scores[k], LOWEST_SCORE)


@inline
def _compare_corpora(
    counts: np.ndarray, totals: np.ndarray, source: _Totals, count: float, values: np.ndarray
) -> float:
    """For each corpus, the log of how much likelier it makes the pair, and whether it has it.

    Returns the highest of the first, so that what any one corpus favours is kept.
    """
    pooled, highest = count / source.weight, 0.0
    for corpus in range(len(counts)):
        own = (counts[corpus] + _POOLED_PAIRS * pooled) / (totals[corpus] + _POOLED_PAIRS)
        values[CORPUS_VALUES * corpus] = gain = math.log(own / pooled)
        values[CORPUS_VALUES * corpus + 1] = counts[corpus] > 0
        highest = max(highest, gain)
    return highest


@inline
def _keep(
    pair: np.record, scores: np.ndarray, by_corpus: np.ndarray, kept: Options, row: int
) -> None:
    option = kept.records.values[row]
    option.links, option.target_start = pair.links, pair.target_start
    option.target_length = pair.target_length
    for k in range(len(scores)):
        option.scores[k] = scores[k]
    for k in range(2 * ORIENTATIONS):
        option.orientations[k] = pair.orientations[k]
    for k in range(len(by_corpus)):
        kept.by_corpus[row, k] = by_corpus[k]
