"""Word translation probabilities, and the lexical weights of Koehn, Och and Marcu (2003)."""

from typing import NamedTuple

import numpy as np

from preorder.core.parallel import map_in_order
from preorder.phrases.aligned import AlignedCorpus
from preorder.phrases.codebook import Codebook, Spans

NULL = -1  # the partner of an unlinked word


class Side(NamedTuple):
    """One language's view of the lexicon's entries."""

    words: np.ndarray  # of each entry
    totals: np.ndarray  # summed counts of each word, with NULL's last
    probabilities: np.ndarray  # of each entry's word, given its partner
    # For each token of the corpus, the log of its mean probability given the words it is linked
    # to. No link leaves a phrase pair, so a pair's lexical weight is a sum over its span.
    token_scores: np.ndarray


class Lexicon(NamedTuple):
    counts: np.ndarray  # links between each entry's two words
    source: Side
    target: Side


class _Pairing(NamedTuple):
    """The links of some sentences, with each unlinked token paired with NULL."""

    source_tokens: np.ndarray
    target_tokens: np.ndarray


def estimate_lexicon(corpus: AlignedCorpus, threads: int = 1) -> Lexicon:
    """Relative frequencies of links in both directions."""
    chunks = corpus.chunks()
    codebook = Codebook()
    word_pairs = map_in_order(lambda rows: _word_pairs(corpus.take(rows)), chunks, threads)
    entries_met = [codebook.encode(Spans.of_matrix(pairs)) for pairs in word_pairs]
    source_words, target_words = codebook.entries.values.reshape(-1, 2).T
    counts = np.zeros(len(source_words), np.int64)
    for entries in entries_met:
        np.add.at(counts, entries, 1)

    source_totals, target_totals = _totals(source_words, counts), _totals(target_words, counts)
    inverse, direct = counts / target_totals[target_words], counts / source_totals[source_words]
    source_scores = corpus.source.with_values(np.empty(len(corpus.source.values), np.float32))
    target_scores = corpus.target.with_values(np.empty(len(corpus.target.values), np.float32))

    def score_tokens(chunk: int) -> None:
        rows, entries = chunks[chunk], entries_met[chunk]
        pairing = _pairing(corpus.take(rows))
        _log_means(pairing.source_tokens, inverse[entries], source_scores.take(rows).values)
        _log_means(pairing.target_tokens, direct[entries], target_scores.take(rows).values)

    list(map_in_order(score_tokens, range(len(chunks)), threads))
    return Lexicon(
        counts,
        Side(source_words, source_totals, inverse, source_scores.values),
        Side(target_words, target_totals, direct, target_scores.values),
    )


def _pairing(corpus: AlignedCorpus) -> _Pairing:
    sources, targets = corpus.linked_tokens()
    lone_sources = np.flatnonzero(np.bincount(sources, minlength=len(corpus.source.values)) == 0)
    lone_targets = np.flatnonzero(np.bincount(targets, minlength=len(corpus.target.values)) == 0)
    return _Pairing(
        np.concatenate([sources, lone_sources, np.full_like(lone_targets, NULL)]),
        np.concatenate([targets, np.full_like(lone_sources, NULL), lone_targets]),
    )


def _word_pairs(corpus: AlignedCorpus) -> np.ndarray:
    pairing = _pairing(corpus)
    sources = np.append(corpus.source.values, np.int32(NULL))[pairing.source_tokens]
    targets = np.append(corpus.target.values, np.int32(NULL))[pairing.target_tokens]
    return np.column_stack([sources, targets])


def _totals(words: np.ndarray, counts: np.ndarray) -> np.ndarray:
    return np.roll(np.bincount(words - NULL, counts), NULL)


def _log_means(tokens: np.ndarray, probabilities: np.ndarray, scores: np.ndarray) -> None:
    bins = tokens - NULL
    scores[:] = np.log(np.bincount(bins, probabilities)[1:] / np.bincount(bins)[1:])
