"""Interpolated modified Kneser-Ney estimation (Chen and Goodman 1998), with lmplz's conventions."""

import logging
from collections.abc import Iterator, Sequence
from pathlib import Path

import numpy as np

from preorder.core.blocks import release
from preorder.core.errors import PreorderError
from preorder.core.occurrences import find_occurrences
from preorder.core.ragged import Ragged
from preorder.core.scratch import scratch_array
from preorder.core.text import Text, Vocabulary
from preorder.lm.counting import MANY, Counted, count_ngrams
from preorder.lm.model import END_WORD, MARKERS, START_WORD, LanguageModel, escape
from preorder.lm.pruning import Pruning, for_words, thresholds
from preorder.lm.settings import LanguageModelSettings
from preorder.lm.trie import Level, cut_between_contexts, to_model

FALLBACK_DISCOUNTS = (0.0, 0.5, 1.0, 1.5)  # for counts of 0, 1, 2, and 3 or more


def estimate(
    text: Text, settings: LanguageModelSettings, threads: int = 1, scratch: Path | None = None
) -> LanguageModel:
    """Estimate a model of the words that the text uses."""
    return Estimator([text], settings, threads, scratch).model([text])


class Estimator:
    """Estimates models of any of some texts, over the words of them all.

    A text's vocabulary may spell several ids alike, which are then one word.
    """

    def __init__(
        self,
        texts: Sequence[Text],
        settings: LanguageModelSettings,
        threads: int = 1,
        scratch: Path | None = None,
        pruning: Pruning = for_words,
    ) -> None:
        if not _word_count(texts):
            raise PreorderError("cannot estimate a language model from a text with no words")
        self.settings, self.threads, self.scratch = settings, threads, scratch
        self._pruning = pruning
        vocabularies = list(dict.fromkeys(text.vocabulary for text in texts))
        joint = Text.from_tokens(each.words for each in vocabularies)
        joint_ids = {each: joint.sentences.row(row) for row, each in enumerate(vocabularies)}
        counts = np.zeros(len(joint.vocabulary), np.int64)
        for text in texts:
            np.add.at(counts, joint_ids[text.vocabulary], text.word_counts())
        # Falling frequency keeps the busiest states together, and puts any pruned words last.
        ranked = np.argsort(-counts, kind="stable")
        ids = len(MARKERS) + np.argsort(ranked).astype(np.int32)
        self._ids = {each: ids[own] for each, own in joint_ids.items()}
        self._id_count = len(MARKERS) + int(np.count_nonzero(counts))
        kept = ranked[: np.count_nonzero(counts > (settings.prune or [0])[0])]
        self.vocabulary = Vocabulary([*MARKERS, *map(escape, joint.vocabulary.decode(kept))])

    def model(self, texts: Sequence[Text]) -> LanguageModel:
        """Of these texts taken together."""
        orders, having = self._count(texts)
        levels = [self._unigrams(orders.pop(0))]
        for counts_of_counts in having[1:]:
            discounts = _discounts(counts_of_counts, len(levels) + 1)
            levels.append(self._level(orders.pop(0), discounts, levels[-1]))
        return to_model(self.vocabulary, levels, self.threads, self.scratch, interpolate=True)

    def _count(self, texts: Sequence[Text]) -> tuple[list[Counted], np.ndarray]:
        def blocks() -> Iterator[Ragged]:
            for text in texts:
                yield from text.blocks(self._ids[text.vocabulary])

        cells = find_occurrences(blocks(), self._id_count, [START_WORD], END_WORD, self.scratch)
        least = thresholds(self.settings, self._pruning(_word_count(texts)))
        return count_ngrams(cells, least, self.threads, self.scratch)

    def _unigrams(self, found: Counted) -> Level:
        counts, size = np.zeros(self._id_count, np.int64), len(self.vocabulary)
        counts[found.words] = found.counts
        counts[START_WORD] = 0  # never predicted
        discounts = _discounts(np.bincount(np.minimum(counts, MANY), minlength=MANY + 1), 1)
        shares = _discounted(counts[:size], discounts) / counts.sum()
        scores = np.log(shares + (1 - shares.sum()) / (size - 1)).astype(np.float32)
        scores[START_WORD] = 0
        return Level.of_words(scores)

    def _level(self, ngrams: Counted, discounts: np.ndarray, shorter: Level) -> Level:
        """Also sets the shorter n-grams' back-offs, which get a pruned n-gram's whole count."""
        scores, backoffs = (scratch_array(len(ngrams.words), "f4", self.scratch) for _ in range(2))
        for start, stop in cut_between_contexts(ngrams.contexts):
            contexts, _, counts, totals = (column[start:stop] for column in ngrams)
            scores[start:stop] = shares = _discounted(counts, discounts) / totals
            firsts = np.flatnonzero(np.diff(contexts, prepend=-1))
            shorter.backoffs[contexts[firsts]] = np.log1p(-np.add.reduceat(shares, firsts))
            release(*ngrams, scores, shorter.backoffs)
        return Level(ngrams.contexts, ngrams.words, scores, backoffs)


def _word_count(texts: Sequence[Text]) -> int:
    return sum(len(text.sentences.values) for text in texts)


def _discounted(counts: np.ndarray, discounts: np.ndarray) -> np.ndarray:
    return counts - discounts[np.minimum(counts, 3)]


def _discounts(having: np.ndarray, order: int) -> np.ndarray:
    """Chen and Goodman's equation 26, or fixed discounts where it gives no usable ones."""
    if having[1:4].all():
        count = np.arange(1, 4)
        ratio = having[1] / (having[1] + 2 * having[2])
        discounts = count - (count + 1) * ratio * having[2:5] / having[1:4]
        if (discounts > 0).all():
            return np.append(0.0, discounts)
    logging.getLogger(__name__).warning(
        "The text is too small or repetitive to estimate Kneser-Ney discounts for %d-grams: "
        "using the fixed discounts %g, %g and %g",
        order,
        *FALLBACK_DISCOUNTS[1:],
    )
    return np.array(FALLBACK_DISCOUNTS)
