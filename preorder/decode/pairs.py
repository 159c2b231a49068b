"""Phrase pairs on their way from a source of options to the search, as features see them."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np

from preorder.core.ragged import Ragged
from preorder.core.text import Text, Vocabulary
from preorder.decode.inputs import Inputs
from preorder.decode.records import NONE


@dataclass(frozen=True)
class PhrasePairs:
    inputs: Inputs
    paths: Ragged  # the arcs of each source phrase
    offsets: np.ndarray  # its first pair, and the stop of the last one's
    target: Ragged  # for each pair, ids in `vocabulary`; NONE alone copies its first source word
    links: Ragged  # for each pair, (source, target) offsets
    vocabulary: Vocabulary

    def __len__(self) -> int:
        return self.target.row_count

    @cached_property
    def source(self) -> Text:
        """A row for each pair. Its vocabulary holds each word of the inputs once."""
        words = Text.from_tokens([self.inputs.words])
        phrases = self.paths.with_values(words.sentences.values[self._read(self.paths.values)])
        rows = np.arange(phrases.row_count).repeat(np.diff(self.offsets))
        return Text(phrases.take(rows), words.vocabulary)

    @cached_property
    def copied(self) -> list[str]:
        """The word that each NONE in `target` stands for."""
        places = np.flatnonzero(self.target.values == NONE)
        pairs = self.target.offsets.searchsorted(places, "right") - 1
        phrases = self.offsets.searchsorted(pairs, "right") - 1
        numbers = self._read(self.paths.values[self.paths.offsets[phrases]])
        return [self.inputs.words[number] for number in numbers.tolist()]

    def _read(self, arcs: np.ndarray) -> np.ndarray:
        return self.inputs.arc_words[arcs]
