"""Preordering as the swapping of sibling pairs: from the odds of each swap to orders."""

from abc import ABC, abstractmethod

import numpy as np

from preorder.core.ragged import Ragged
from preorder.reorder.interface import Draws, Source
from preorder.reorder.permutation import best_orders
from preorder.reorder.siblings import find_siblings
from preorder.reorder.swap.features import FeatureReader, FeatureSpace
from preorder.reorder.tree_search import search_trees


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
