"""Word translation probabilities, for the lexical weights of Koehn, Och and Marcu (2003)."""

from typing import NamedTuple

import numpy as np

from preorder.core.parallel import chunks, map_in_order
from preorder.phrases.aligned import AlignedCorpus
from preorder.phrases.corpora import Corpora

NULL = -1  # the partner of an unlinked word
_SENTENCES_AT_ONCE = 50_000


class Lexicon(NamedTuple):
    """An entry for every two words that are linked, in order."""

    keys: np.ndarray  # each word plus one: the source's in the high 32 bits
    counts: np.ndarray
    weights: np.ndarray  # the same, with each link at its corpus's weight
    source_totals: np.ndarray  # summed weights of each word, with NULL's last
    target_totals: np.ndarray

    def words(self, entries: np.ndarray | slice = slice(None)) -> tuple[np.ndarray, np.ndarray]:
        keys = self.keys[entries]
        return (keys >> 32).astype(np.int32) + NULL, keys.astype(np.int32) + NULL

    def probabilities(self, entries: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
        """Of the source word given the target word, and the other way round."""
        (sources, targets), counts = self.words(entries), self.weights[entries]
        return counts / self.target_totals[targets], counts / self.source_totals[sources]

    @property
    def highest_cost(self) -> float:
        return float(
            np.log(max(self.source_totals.max(), self.target_totals.max()) / self.weights.min())
        )

    def costs(self, part: AlignedCorpus) -> tuple[np.ndarray, np.ndarray]:
        """For each token of both sides, -log of its mean probability given its linked words.

        No link leaves a phrase pair, so a pair's lexical weight is a sum over its span.
        """
        sources, targets = _pairing(part)
        keys, numbers = np.unique(_keys(part, sources, targets), return_inverse=True)
        inverse, direct = self.probabilities(self.keys.searchsorted(keys))
        return _mean_costs(sources, inverse[numbers]), _mean_costs(targets, direct[numbers])


def estimate_lexicon(corpus: AlignedCorpus, corpora: Corpora, threads: int = 1) -> Lexicon:
    def count(job: tuple[range, float]) -> tuple[np.ndarray, np.ndarray, float]:
        corpus.release()
        part = corpus.take(job[0])
        return *np.unique(_keys(part, *_pairing(part)), return_counts=True), job[1]

    jobs = [
        (rows[part.start : part.stop], weight)
        for rows, weight in zip(corpora.ranges, corpora.weights.tolist(), strict=True)
        for part in chunks(len(rows), _SENTENCES_AT_ONCE)
    ]
    keys, counts, weights = np.array([np.iinfo(np.int64).max]), np.zeros(1, np.int32), np.zeros(1)
    for its_keys, its_counts, weight in map_in_order(count, jobs, threads):
        places = keys.searchsorted(its_keys)
        is_new = keys[places] != its_keys
        keys = np.insert(keys, places[is_new], its_keys[is_new])
        counts, weights = (
            np.insert(counts, places[is_new], 0),
            np.insert(weights, places[is_new], 0),
        )
        places += is_new.cumsum() - is_new
        counts[places] += its_counts
        weights[places] += weight * its_counts
    lexicon = Lexicon(keys[:-1], counts[:-1], weights[:-1], weights, weights)
    totals = (np.roll(np.bincount(words - NULL, weights[:-1]), NULL) for words in lexicon.words())
    return Lexicon(*lexicon[:3], *totals)


def _pairing(part: AlignedCorpus) -> tuple[np.ndarray, np.ndarray]:
    """The two tokens of each link, and each unlinked token with NULL."""
    sources, targets = part.linked_tokens()
    lone_sources = np.flatnonzero(np.bincount(sources, minlength=len(part.source.values)) == 0)
    lone_targets = np.flatnonzero(np.bincount(targets, minlength=len(part.target.values)) == 0)
    return (
        np.concatenate([sources, lone_sources, np.full_like(lone_targets, NULL)]),
        np.concatenate([targets, np.full_like(lone_sources, NULL), lone_targets]),
    )


def _keys(part: AlignedCorpus, sources: np.ndarray, targets: np.ndarray) -> np.ndarray:
    source_words = np.append(part.source.values, NULL)[sources] - NULL
    return source_words << 32 | np.append(part.target.values, NULL)[targets] - NULL


def _mean_costs(tokens: np.ndarray, probabilities: np.ndarray) -> np.ndarray:
    bins = tokens - NULL
    return -np.log(np.bincount(bins, probabilities)[1:] / np.bincount(bins)[1:])
