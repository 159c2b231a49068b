"""From the pairs of some source phrases to the scored options that are kept.

Phrase probabilities are smoothed as in Foster, Kuhn and Johnson (2006).
"""

import math
from typing import NamedTuple

import numpy as np

from preorder.core.compiled import hot, inline
from preorder.core.ragged import Ragged
from preorder.core.ranking import best_first
from preorder.phrases.faithfulness import KEEP
from preorder.phrases.lookup import LOWEST_SCORE
from preorder.phrases.orientation import ORIENTATIONS
from preorder.phrases.settings import PhraseSettings

# Ranks a phrase's options before any weights are tuned. p(e|f) leads, because p(f|e) alone favours
# rare target phrases; the lexical weights order the many pairs that were seen once.
RANKING_WEIGHTS = (0.5, 0.25, 1.0, 0.25)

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
_NO_LIMIT = 1 << 40


class Scoring(NamedTuple):
    shares: np.ndarray  # of each count up to `_RELIABLE_COUNT`, what Good-Turing keeps
    discount: float  # Kneser-Ney's
    all_pairs: int  # distinct ones
    max_options: int
    max_singleton_length: int

    @staticmethod
    def of(settings: PhraseSettings, count_of_counts: np.ndarray) -> Scoring:
        shares, discount = np.ones(_RELIABLE_COUNT + 1), 0.0
        if settings.smoothing == "kneser-ney":
            once, twice = count_of_counts[1:3].tolist()
            discount = min(once / max(once + 2 * twice, 1), _MAX_DISCOUNT)
        elif settings.smoothing == "good-turing":
            shares = _good_turing_shares(count_of_counts)
        limits = settings.max_options or _NO_LIMIT, settings.max_singleton_length or _NO_LIMIT
        return Scoring(shares, discount, max(int(count_of_counts.sum()), 1), *limits)


class _Totals(NamedTuple):
    """Of a source phrase's pairs."""

    weight: float
    seen: int
    partners: int


def _good_turing_shares(count_of_counts: np.ndarray) -> np.ndarray:
    """The share of each count that is kept: as in Moses, it never falls as the count rises."""
    counts = np.arange(1, _RELIABLE_COUNT)
    frequencies = count_of_counts + 0.1
    shares = (counts + 1) * frequencies[counts + 1] / (counts * frequencies[counts])
    return np.maximum.accumulate(np.concatenate([[0.01], np.minimum(shares, 1), [1]]))


def score_pairs(pairs: Ragged, scoring: Scoring) -> Ragged:
    """A row of `OPTION` for each row of pairs, best first. Pruning changes no other's scores."""
    sizes, offsets = pairs.lengths, np.zeros_like(pairs.offsets)
    options = np.empty(np.minimum(sizes, scoring.max_options).sum(), OPTION)
    most = int(sizes.max(initial=0))
    scores, best = (
        np.empty((most, 4), np.float32),
        np.empty(min(most, scoring.max_options), np.int64),
    )
    _score_all(pairs, scoring, scores, np.empty(most), best, Ragged(options, offsets))
    return Ragged(options[: offsets[-1]], offsets)


@hot
def _score_all(
    pairs: Ragged,
    scoring: Scoring,
    scores: np.ndarray,
    merits: np.ndarray,
    best: np.ndarray,
    kept: Ragged,
) -> None:
    for phrase in range(len(pairs.offsets) - 1):
        own = pairs.values[pairs.offsets[phrase] : pairs.offsets[phrase + 1]]
        usable = best[: _score(own, scoring, scores, merits)]
        for rank in range(best_first(merits[: len(own)], usable)):
            _keep(own[best[rank]], scores[best[rank]], kept.values[kept.offsets[phrase] + rank])
        kept.offsets[phrase + 1] = kept.offsets[phrase] + len(usable)


@inline
def _score(pairs: np.ndarray, scoring: Scoring, scores: np.ndarray, merits: np.ndarray) -> int:
    """Returns how many pairs may be kept. The others have the lowest merit."""
    totals, usable = _Totals(0.0, 0, 0), 0
    for pair in pairs:
        if pair.verdict == KEEP:
            totals = _Totals(totals[0] + pair.weight, totals[1] + pair.seen, totals[2] + 1)
    for row in range(len(pairs)):
        pair, merits[row] = pairs[row], -np.inf
        is_too_long = pair.seen == 1 and pair.source_length > scoring.max_singleton_length
        if pair.verdict == KEEP and not is_too_long:
            _four_scores(pair, totals, scoring, scores[row])
            merits[row], usable = 0.0, usable + 1
            for k in range(4):
                merits[row] += RANKING_WEIGHTS[k] * scores[row, k]
    return usable


@inline
def _four_scores(pair: np.record, source: _Totals, scoring: Scoring, scores: np.ndarray) -> None:
    share = scoring.shares[min(pair.seen, _RELIABLE_COUNT)] - scoring.discount / pair.seen
    count = share * pair.weight
    back_off = scoring.discount * source.partners * pair.target_partners / scoring.all_pairs
    # A sample may make too much of a pair, and a tuple's empty target has no count of its own.
    scores[0] = min(math.log((count + pair.mean_weight * back_off) / pair.target_weight), 0.0)
    scores[2] = min(math.log(count / source.weight + back_off / source.seen), 0.0)
    scores[1], scores[3] = pair.inverse_lexical, pair.direct_lexical
    for k in range(4):
        scores[k] = max(scores[k], LOWEST_SCORE)


@inline
def _keep(pair: np.record, scores: np.ndarray, option: np.record) -> None:
    """An orientation seen in the heaviest corpus that has the pair counts once."""
    option.links, option.target_start = pair.links, pair.target_start
    option.target_length = pair.target_length
    for k in range(len(scores)):
        option.scores[k] = scores[k]
    for k in range(2 * ORIENTATIONS):
        option.orientations[k] = min(round(pair.orientations[k] / pair.heaviest), 0xFFFF)
