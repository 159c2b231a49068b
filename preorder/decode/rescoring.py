"""Features that the search does not see: they score whole translations, and rank them again."""

from collections.abc import Sequence
from typing import NamedTuple, Protocol

import numpy as np

from preorder.core.compiled import hot
from preorder.core.ragged import Ragged
from preorder.core.text import Vocabulary
from preorder.decode.derivations import Derivations
from preorder.decode.features import Feature
from preorder.decode.records import NONE
from preorder.decode.streams import WordNgrams
from preorder.lm.lookup import Automaton, advance

RESCORED = 100  # translations of each sentence, unless more are asked for


class NBestList(NamedTuple):
    source: list[str]  # in its original order
    derivations: Derivations
    vocabulary: Vocabulary  # of their target words


class Rescorer(Protocol):
    """Any number of threads may call one at once."""

    @property
    def feature(self) -> Feature: ...

    def values(self, lists: Sequence[NBestList]) -> list[np.ndarray]:
        """For each list, a value or a row of them for each translation, whatever the others are."""


class NgramRescorer:
    """A language model or class model, with the value that it would have had in the search."""

    def __init__(self, ngrams: WordNgrams) -> None:
        self._ngrams, self.feature = ngrams, ngrams.feature

    def values(self, lists: Sequence[NBestList]) -> list[np.ndarray]:
        return list(map(self._values, lists))

    def _values(self, translations: NBestList) -> np.ndarray:
        source, derivations, vocabulary = translations
        written, lengths = derivations.written(), derivations.lengths
        copied = [source[position] for position in written["source"][written["word"] == NONE]]
        words = Ragged.from_lengths(written["word"], lengths)
        values = np.zeros(len(lengths))
        _score(self._ngrams.lm.automaton, self._ngrams.encode(words, vocabulary, copied), values)
        return values


@hot
def _score(automaton: Automaton, sentences: Ragged, values: np.ndarray) -> None:
    for row in range(len(values)):
        state = automaton.start
        for token in sentences.values[sentences.offsets[row] : sentences.offsets[row + 1]]:
            step, state = advance(automaton, state, token)
            values[row] += step
        values[row] += advance(automaton, state, automaton.end_word)[0]
