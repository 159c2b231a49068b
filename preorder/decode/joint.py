"""The neural joint model as a rescorer."""

from collections.abc import Iterator, Sequence

import numpy as np

from preorder.core.borrowing import one_blas_thread
from preorder.core.ragged import Ragged
from preorder.core.text import Text
from preorder.decode.features import Feature
from preorder.decode.records import NONE
from preorder.decode.rescoring import NBestList
from preorder.joint.events import Linked
from preorder.joint.model import JointModel, Translations
from preorder.unknown.guesser import Guesser

# Its words, jumps and fertilities, and the number of words, which makes up for their costs.
JOINT = Feature("joint", (0.3, 0.4, 0.15, 0.4))

_AT_ONCE = 500  # translations, whose steps take up to 100 MB


class JointRescorer:
    feature = JOINT

    def __init__(self, model: JointModel, guesser: Guesser | None = None) -> None:
        self._model, self._guesser = model, guesser

    def values(self, lists: Sequence[NBestList]) -> list[np.ndarray]:
        with one_blas_thread:
            sources = self._model.encode(Text.from_tokens(each.source for each in lists))
            return [
                np.concatenate(list(parts))
                for parts in map(self._values, sources, lists, strict=True)
            ]

    def _values(self, states: np.ndarray, whole: NBestList) -> Iterator[np.ndarray]:
        for first in range(0, len(whole.derivations.lengths), _AT_ONCE):
            part = whole._replace(
                derivations=whole.derivations.take(slice(first, first + _AT_ONCE))
            )
            scores = self._model.scores(states, self._translations(part))
            yield np.column_stack([scores, part.derivations.lengths])

    def _translations(self, translations: NBestList) -> Translations:
        source, derivations, vocabulary = translations
        written, lengths = derivations.written(), derivations.lengths
        ids = np.where(written["word"] == NONE, ~written["source"], written["word"])
        used, numbers = np.unique(ids, return_inverse=True)
        words = [vocabulary.words[x] if x >= 0 else self._copy(source[~x]) for x in used.tolist()]
        rows = Ragged.from_lengths(numbers.astype(np.int32) + 1, lengths)
        only = np.zeros(len(lengths), np.int32), np.array([len(source)])
        return Translations(words, Linked(rows, written["source"] + 1, *only))

    def _copy(self, word: str) -> str:
        return (self._guesser.respelt(word) if self._guesser else None) or word
