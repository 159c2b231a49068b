"""What the decoder asks of a source of translation options.

Kernels index what a source returns without checking it.
"""

from typing import NamedTuple, Protocol

import numpy as np

from preorder.core.ragged import Ragged
from preorder.core.text import Vocabulary
from preorder.decode.features import Feature
from preorder.decode.inputs import Inputs


class Matches(NamedTuple):
    """The source phrases that a source can translate, where they occur."""

    paths: Ragged  # int32 arcs of each, of which there are 1 to `MAX_DISTORTION_LIMIT`
    keys: np.ndarray | None = None
    """int64, from 0. Matches with one key have the same words and options in every sentence, so
    the decoder asks for those once. Without keys, it always asks."""

    @staticmethod
    def of_arcs(arcs: np.ndarray) -> "Matches":
        return Matches(Ragged(arcs.astype(np.int32), np.arange(len(arcs) + 1)))

    def take(self, rows: np.ndarray) -> "Matches":
        return Matches(self.paths.take(rows), None if self.keys is None else self.keys[rows])


NO_MATCHES = Matches.of_arcs(np.empty(0))


class Candidates(NamedTuple):
    """The translations of some matches, a row for each."""

    offsets: np.ndarray  # int64: the first row of each match, and the stop of the last
    words: Ragged  # int32 ids in the source's vocabulary. NONE alone copies the first source word.
    links: Ragged  # uint8 (source, target) offsets within the pair, sorted
    values: np.ndarray  # float32, a column for each value of the source's features
    orientations: np.ndarray  # float32, as `phrases.lookup.orientation_score` lists them; or 0


class OptionSource(Protocol):
    """Any number of threads may call one at once."""

    @property
    def features(self) -> tuple[Feature, ...]:
        """Its own. They are 0 for the options of other sources."""

    @property
    def vocabulary(self) -> Vocabulary:
        """Of the target."""

    def match(self, inputs: Inputs, translated: np.ndarray) -> Matches:
        """`translated` tells for each arc whether an earlier source translates its word alone."""

    def candidates(self, inputs: Inputs, matches: Matches) -> Candidates:
        """For some of the matches that it found."""
