"""The n-best lists of all iterations so far."""

from dataclasses import dataclass

import numpy as np

from preorder.core.compiled import inline
from preorder.tune.bleu import STATISTIC_COUNT, bleu


@dataclass(frozen=True)
class Pool:
    """Translations grouped by sentence. Every sentence has at least one."""

    sentences: np.ndarray
    features: np.ndarray  # float32 [feature, translation]
    statistics: np.ndarray  # int32 [translation, statistic]

    @staticmethod
    def empty(feature_count: int) -> Pool:
        return Pool(
            np.empty(0, np.int64),
            np.empty((feature_count, 0), np.float32),
            np.empty((0, STATISTIC_COUNT), np.int32),
        )

    def __len__(self) -> int:
        return len(self.sentences)

    @property
    def offsets(self) -> np.ndarray:
        return np.searchsorted(self.sentences, np.arange(self.sentence_count + 1))

    @property
    def sentence_count(self) -> int:
        return int(self.sentences[-1]) + 1

    def rows(self, features: np.ndarray | slice = slice(None)) -> np.ndarray:
        """Some features as [translation, feature], for reading a translation at a time."""
        return np.ascontiguousarray(self.features[features].T)

    def merged(self, other: Pool) -> Pool:
        """Both pools' translations, less repeats."""
        sentences = np.concatenate([self.sentences, other.sentences])
        features = np.concatenate([self.features, other.features], axis=1)
        keys = np.zeros(len(sentences), np.uint64)
        for column in features:
            keys = (keys + column.view(np.uint32)) * np.uint64(0x9E3779B97F4A7C15)
        keys = sentences.astype(np.uint64) << np.uint64(40) | keys >> np.uint64(24)
        kept = np.unique(keys, return_index=True)[1]
        statistics = np.concatenate([self.statistics, other.statistics])
        return Pool(sentences[kept], features.take(kept, axis=1), statistics[kept])

    def scores(self, weights: np.ndarray) -> np.ndarray:
        # einsum sums in one order, where BLAS's would depend on its thread count.
        return np.einsum("f,ft->t", weights, self.features, dtype=np.float64)

    def bleu(self, weights: np.ndarray) -> float:
        """The score of the translations that these weights prefer."""
        return bleu(self.totals(weights))

    def totals(self, weights: np.ndarray) -> np.ndarray:
        """The summed statistics of the translations that these weights prefer."""
        scores, starts = self.scores(weights), self.offsets[:-1]
        leaders = np.flatnonzero(scores == np.maximum.reduceat(scores, starts)[self.sentences])
        chosen = leaders[np.searchsorted(leaders, starts)]
        return self.statistics[chosen].sum(axis=0, dtype=np.int64)

    def varying_features(self) -> np.ndarray:
        """Whether each feature tells any two translations of a sentence apart."""
        same_sentence = self.sentences[1:] == self.sentences[:-1]
        return np.array([(np.diff(column) != 0)[same_sentence].any() for column in self.features])


@inline
def dot(weights: np.ndarray, rows: np.ndarray, row: int) -> float:
    total = 0.0
    for column in range(len(weights)):
        total += weights[column] * rows[row, column]
    return total
