"""Preordering as the swapping of sibling pairs: labelled samples in, orders out."""

from abc import ABC, abstractmethod
from collections.abc import Callable, Iterator
from typing import NamedTuple, TypeVar

import numpy as np

from preorder.core.errors import PreorderError
from preorder.core.parallel import chunks, map_in_order
from preorder.core.ragged import Ragged
from preorder.reorder.crossings import crossings_saved
from preorder.reorder.features import FeatureReader, FeatureSpace
from preorder.reorder.interface import Draws, Source, Training
from preorder.reorder.permutation import best_orders
from preorder.reorder.settings import SampleSettings
from preorder.reorder.siblings import Siblings, find_siblings

Result = TypeVar("Result")

_SENTENCES_PER_CHUNK = 500


class Samples(NamedTuple):
    space: FeatureSpace
    features: np.ndarray
    swapped: np.ndarray  # bool: swapping the pair removes crossings
    weights: np.ndarray  # float32, 1 on average


def label_pairs(training: Training, settings: SampleSettings) -> Samples:
    """Label each pair of siblings with its cheaper order, and drop the ties."""
    space = FeatureSpace.of(training.source, training.classes, settings.words)
    reader = FeatureReader(space, training.source)

    def label(rows: range) -> tuple[np.ndarray, np.ndarray]:
        siblings = find_siblings(training.source.parsed.heads.take(rows))
        saved = crossings_saved(siblings, training.links.take(rows))
        return reader.read(rows, siblings._replace(pairs=siblings.pairs[saved != 0])), saved

    parts = chunks(len(training.source), _SENTENCES_PER_CHUNK)
    shuffled = [parts[index] for index in np.random.default_rng(0).permutation(len(parts))]
    features, savings = [], []
    for part, saved in map_in_order(label, shuffled, training.threads):
        features.append(part)
        savings.append(saved[saved != 0])
        if sum(map(len, savings)) >= settings.limit:
            break
    saved = np.concatenate(savings)
    if len(saved) == 0:
        raise PreorderError("too little text to learn word order from: no two siblings are aligned")
    weights = np.minimum(np.abs(saved), settings.max_weight)
    return Samples(space, np.concatenate(features), saved > 0, weights / weights.mean())


def map_siblings(
    work: Callable[[range, Siblings], Result], source: Source, threads: int
) -> Iterator[Result]:
    """Yield `work(rows, their siblings)` for some hundred sentences at a time, at least once."""
    parts = chunks(len(source), _SENTENCES_PER_CHUNK) or [range(0)]
    heads = source.parsed.heads
    return map_in_order(lambda rows: work(rows, find_siblings(heads.take(rows))), parts, threads)


def search_trees(
    gains: Callable[[range, Siblings], np.ndarray], source: Source, threads: int
) -> Ragged:
    """The best orders that the trees allow, given the gain of swapping each pair of siblings."""

    def search(rows: range, siblings: Siblings) -> Ragged:
        return best_orders(siblings, gains(rows, siblings))

    return Ragged.concatenate(list(map_siblings(search, source, threads)))


class SwapModel(ABC):
    """A preorderer that predicts, from their features, whether two siblings swap."""

    space: FeatureSpace

    @abstractmethod
    def log_odds(self, features: np.ndarray) -> np.ndarray:
        """log p - log(1 - p) of a swap, as float32, for each row of features on its own."""

    def orders(self, source: Source, threads: int = 1) -> Ragged:
        reader = FeatureReader(self.space, source)
        return search_trees(
            lambda rows, siblings: self.log_odds(reader.read(rows, siblings)), source, threads
        )

    def draw_orders(self, source: Source, noise: np.ndarray) -> Draws:
        siblings = find_siblings(source.parsed.heads)
        features = FeatureReader(self.space, source).read(range(len(source)), siblings)
        log_odds, pairs = self.log_odds(features), siblings.pairs
        rows = siblings.nodes["sentence"][pairs["node"]]
        columns = (np.arange(len(rows)) - rows.searchsorted(rows)) % noise.shape[1]
        orders = [best_orders(siblings, log_odds + draw[columns]).values for draw in noise]

        # Two siblings swap exactly when their head words do.
        lengths = source.words.sentences.lengths
        gains = Ragged.from_lengths(np.zeros(lengths @ lengths, np.float32), lengths**2)
        left, right = (
            siblings.children["word"][pairs[side]] - siblings.offsets[rows]
            for side in ("left", "right")
        )
        gains.values[gains.offsets[rows] + left * lengths[rows] + right] = log_odds
        return Draws(np.array(orders), gains)

    def swap_probabilities(self, sentence: Source) -> np.ndarray:
        siblings = find_siblings(sentence.parsed.heads)
        log_odds = self.log_odds(FeatureReader(self.space, sentence).read(range(1), siblings))
        spans = [slice(start, stop) for _, start, stop in siblings.children.tolist()]
        probabilities = np.zeros((siblings.offsets[1],) * 2)
        for (_, left, right), odds in zip(siblings.pairs.tolist(), log_odds, strict=True):
            probabilities[spans[left], spans[right]] = (1 + np.tanh(odds / 2)) / 2
        return probabilities
