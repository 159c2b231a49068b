"""The stored phrase table."""

from dataclasses import dataclass
from pathlib import Path

from preorder.core import storage
from preorder.core.text import Vocabulary
from preorder.phrases.lookup import PhraseArrays
from preorder.phrases.settings import Reordering

_KIND = "phrase table"
_VOCABULARIES = ("source_vocabulary", "target_vocabulary")
_DETAILS = ("reordering", "max_source_length", "max_target_length", "max_options")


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

    def __len__(self) -> int:
        return len(self.arrays.options)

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
    def load(path: Path) -> "PhraseTable":
        arrays, details = storage.load(path, _KIND)
        source, target = (Vocabulary.from_array(arrays.pop(name)) for name in _VOCABULARIES)
        return PhraseTable(PhraseArrays(**arrays), source, target, **details)
