"""The class of each word."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from pathlib import Path

import numpy as np

from preorder.core import storage
from preorder.core.text import Text, Vocabulary


@dataclass(frozen=True)
class WordClasses:
    """Classes of lowercased words, the most frequent word first."""

    vocabulary: Vocabulary
    classes: np.ndarray  # int32 for each word, and one more for unknown words
    count: int

    @staticmethod
    def with_unknown(
        vocabulary: Vocabulary, classes: np.ndarray, frequencies: np.ndarray, count: int
    ) -> WordClasses:
        """An unknown word is most like the words that were seen least."""
        rarest = classes[frequencies == frequencies[frequencies > 0].min()]
        classes = np.append(classes, np.bincount(rarest).argmax())
        return WordClasses(vocabulary, classes.astype(np.int32), count)

    def of(self, words: Iterable[str]) -> np.ndarray:
        return self.classes[self.vocabulary.encode(word.lower() for word in words)]

    @property
    def names(self) -> Vocabulary:
        return Vocabulary(f"C{number}" for number in range(self.count))

    def tag(self, text: Text) -> Text:
        classes = self.of(text.vocabulary.words)[text.sentences.values]
        return Text(text.sentences.with_values(classes), self.names)

    def to_arrays(self) -> dict[str, np.ndarray]:
        count = np.array([self.count])
        words = self.vocabulary.to_array()
        return {"class_words": words, "classes": self.classes, "class_count": count}

    @staticmethod
    def from_arrays(arrays: Mapping[str, np.ndarray]) -> WordClasses:
        vocabulary = Vocabulary.of_model(arrays["class_words"])
        return WordClasses(vocabulary, arrays["classes"], int(arrays["class_count"][0]))

    def save(self, path: Path) -> None:
        storage.save(path, "word clustering", self.to_arrays())

    @staticmethod
    def load(path: Path) -> WordClasses:
        return WordClasses.from_arrays(storage.load(path, "word clustering").arrays)
