"""The stored phrase table."""

from dataclasses import dataclass
from pathlib import Path

import numpy as np

from preorder.core import storage
from preorder.core.ragged import Ragged
from preorder.core.text import Vocabulary
from preorder.phrases.lookup import PhraseArrays, have_options
from preorder.phrases.settings import Reordering, Units

_KIND = storage.Kind("phrase table", version=2)
_VOCABULARIES = ("source_vocabulary", "target_vocabulary")
_DETAILS = "reordering max_source_length max_target_length max_options units is_faithful".split()


@dataclass(frozen=True)
class PhraseTable:
    """Phrase pairs with their scores. Kernels read `arrays` through `phrases.lookup`."""

    arrays: PhraseArrays
    source_vocabulary: Vocabulary
    target_vocabulary: Vocabulary
    reordering: Reordering
    max_source_length: int
    max_target_length: int
    max_options: int  # the most that any one source phrase has
    units: Units = "phrases"  # a tuple's target may be empty
    is_faithful: bool = False  # whether `phrases.faithfulness` chose its pairs; never in format 1

    def __len__(self) -> int:
        return len(self.arrays.options)

    def translates(self, phrases: Ragged) -> np.ndarray:
        """Whether it has an option for each row of source ids."""
        found = np.empty(phrases.row_count, np.bool_)
        have_options(self.arrays, phrases, found)
        return found

    def target(self, option: int) -> list[int]:
        entry = self.arrays.options[option]
        start = int(entry["target_start"])
        return self.arrays.target_words[start : start + int(entry["target_length"])].tolist()

    def links(self, option: int) -> list[tuple[int, int]]:
        """Sorted (source, target) offsets within the pair."""
        link_set = self.arrays.options[option]["link_set"]
        start, stop = self.arrays.link_offsets[link_set : link_set + 2]
        return [(source, target) for source, target in self.arrays.links[start:stop].tolist()]

    def save(self, path: Path) -> None:
        vocabularies = {name: getattr(self, name).to_array() for name in _VOCABULARIES}
        details = {name: getattr(self, name) for name in _DETAILS}
        storage.save(path, _KIND, self.arrays._asdict() | vocabularies, details)

    @staticmethod
    def load(path: Path) -> PhraseTable:
        arrays, details = storage.load(path, _KIND, read_only=True)
        source, target = (Vocabulary.from_array(arrays.pop(name)) for name in _VOCABULARIES)
        return PhraseTable(PhraseArrays(**arrays), source, target, **details)
