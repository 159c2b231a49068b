"""The contextual preorderer's scores, searched under a parse tree."""

from dataclasses import dataclass
from pathlib import Path

import numpy as np

from preorder.core.ragged import Ragged
from preorder.reorder import contextual
from preorder.reorder.crossings import sibling_gains
from preorder.reorder.interface import Source
from preorder.reorder.siblings import Siblings
from preorder.reorder.swaps import search_trees


@dataclass(frozen=True)
class ContextualTree:
    model: contextual.ContextualModel

    def word_pair_gains(self, source: Source, rows: range) -> Ragged:
        return self.model.word_pair_gains(source, rows)

    def swap_probabilities(self, sentence: Source) -> np.ndarray:
        return self.model.swap_probabilities(sentence)

    def orders(self, source: Source, threads: int = 1) -> Ragged:
        def gains(rows: range, siblings: Siblings) -> np.ndarray:
            return sibling_gains(siblings, self.word_pair_gains(source, rows))

        return search_trees(gains, source, threads)

    def save(self, path: Path) -> None:
        self.model.save(path)


def load(path: Path) -> ContextualTree:
    return ContextualTree(contextual.load(path))
