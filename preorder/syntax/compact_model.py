"""A compact parser's vocabularies, under Stanza's names."""

from collections.abc import Mapping, Sequence
from typing import NamedTuple

import numpy as np

from preorder.core.ragged import Ragged
from preorder.core.text import Vocabulary

# Stanza starts every vocabulary with these.
RESERVED = ("<PAD>", "<UNK>", "<EMPTY>", "<ROOT>")
UNKNOWN_ID, ROOT_ID = RESERVED.index("<UNK>"), RESERVED.index("<ROOT>")
MAX_WORD_CHARACTERS = 40


class Vocabularies(NamedTuple):
    """The fields have Stanza's names."""

    word: Vocabulary  # lowercased
    char: Vocabulary
    upos: Vocabulary
    xpos: Vocabulary
    deprel: Vocabulary

    def to_arrays(self) -> dict[str, np.ndarray]:
        return {name: vocabulary.to_array() for name, vocabulary in self._asdict().items()}

    @staticmethod
    def from_arrays(arrays: Mapping[str, np.ndarray]) -> Vocabularies:
        return Vocabularies(*(Vocabulary.from_array(arrays[name]) for name in Vocabularies._fields))

    def encode(self, forms: Sequence[str]) -> tuple[np.ndarray, Ragged]:
        """Each form's id as a word, and the ids of its characters."""
        ids = self.char.ids
        spellings = Ragged.from_rows(
            [ids.get(character, UNKNOWN_ID) for character in form[:MAX_WORD_CHARACTERS]]
            for form in forms
        )
        return self.word.encode(map(str.lower, forms), UNKNOWN_ID), spellings
