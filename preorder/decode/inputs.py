"""A few sentences with their graphs, which are matched against the sources of options together."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np

from preorder.core.graphs import Graphs
from preorder.core.text import Text
from preorder.decode.features import Feature
from preorder.decode.zones import Zones

ARC_FEATURES = Feature("path", (0.6,)), Feature("detours", (0.02,))


@dataclass(frozen=True)
class Inputs:
    """Words and arcs are both numbered through all the sentences."""

    text: Text
    graphs: Graphs

    @cached_property
    def words(self) -> list[str]:
        return self.text.vocabulary.decode(self.text.sentences.values.tolist())

    @cached_property
    def arc_words(self) -> np.ndarray:
        """The number of the word that each arc reads."""
        return self._sentence_starts + self.graphs.arcs.values["position"]

    @cached_property
    def successors(self) -> np.ndarray:
        """For each arc, the first and the stop of the arcs that can follow it."""
        arcs, sentence = self.graphs.arcs.values, self._sentence_starts << 32
        tails, heads = sentence + arcs["tail"], sentence + arcs["head"]
        return np.column_stack([tails.searchsorted(heads), tails.searchsorted(heads, "right")])

    @cached_property
    def zones(self) -> Zones:
        return Zones.of(self.graphs)

    @property
    def arc_values(self) -> np.ndarray:
        """For each arc, the values of `ARC_FEATURES`."""
        arcs = self.graphs.arcs.values
        return np.column_stack([arcs["score"], 0.0 - (arcs["detour"] != 0)])

    @cached_property
    def _sentence_starts(self) -> np.ndarray:
        return self.text.sentences.offsets[:-1].repeat(self.graphs.arcs.lengths)
