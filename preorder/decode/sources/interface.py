"""What the decoder asks of a source of translation options.

Kernels index what a source returns without checking it.
"""

from collections.abc import Callable
from typing import Any, NamedTuple, Protocol

import numpy as np

from preorder.core.compiled import inline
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
    def of_arcs(arcs: np.ndarray) -> Matches:
        return Matches(Ragged(arcs.astype(np.int32), np.arange(len(arcs) + 1)))

    @staticmethod
    def collect(walk: Callable[[Matches], int], room: int, longest: int) -> Matches:
        """`walk` writes as many keyed matches as it has room for, and counts them all."""
        while True:
            arcs, offsets = np.empty(room * longest, np.int32), np.zeros(room + 1, np.int64)
            keys = np.empty(room, np.int64)
            if (room := walk(Matches(Ragged(arcs, offsets), keys))) <= len(keys):
                return Matches(Ragged(arcs[: offsets[room]], offsets[: room + 1]), keys[:room])

    def take(self, rows: np.ndarray) -> Matches:
        return Matches(self.paths.take(rows), None if self.keys is None else self.keys[rows])


@inline
def add_match(found: Any, count: int, key: int, steps: np.ndarray) -> int:
    """For a walk: `steps` have the `arc`s of its path. Returns the new count."""
    (arcs, offsets), keys = found
    if count < len(keys):
        keys[count], offsets[count + 1] = key, offsets[count] + len(steps)
        for i in range(len(steps)):
            arcs[offsets[count] + i] = steps[i].arc
    return count + 1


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
