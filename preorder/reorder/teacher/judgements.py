"""What the teacher has said of some sentences, which is all that the student learns from."""

from dataclasses import dataclass
from pathlib import Path

import numpy as np

from preorder.core import storage
from preorder.core.ragged import Ragged
from preorder.core.text import Text, Vocabulary

KIND = "teacher's judgements"
ODDS_UNIT = 1 / 12  # of the stored log odds, which so reach 10.6


@dataclass(frozen=True)
class Judgements:
    text: Text
    swaps: Ragged  # int8 log odds, for each sentence's pairs in the order of `word_pairs`
    linked: Ragged  # int8 log odds, for each of its words
    words: Vocabulary  # in lower case, which the text need not have
    vectors: np.ndarray  # float16: the encoder's for each of those, out of context

    def padded(self, rows: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
        """Log odds [sentence, left word, right word] and [sentence, word]. Padding has no link."""
        linked = self.linked.take(rows)
        pairs = word_pairs(linked)
        swaps = np.zeros(pairs.shape, np.float32)
        swaps[pairs] = self.swaps.take(rows).values
        words = linked.with_values(linked.values.astype(np.float32)).padded(-np.inf)
        return swaps * ODDS_UNIT, words * ODDS_UNIT

    def save(self, path: Path) -> None:
        arrays = self.text.to_arrays("text") | self.swaps.to_arrays("swaps")
        arrays |= {"linked": self.linked.values, "vectors": self.vectors}
        storage.save(path, KIND, arrays | {"words": self.words.to_array()})

    @staticmethod
    def load(path: Path) -> Judgements:
        arrays = storage.load(path, KIND).arrays
        text, words = Text.from_arrays(arrays, "text"), Vocabulary.from_array(arrays["words"])
        linked = text.sentences.with_values(arrays["linked"])
        return Judgements(
            text, Ragged.from_arrays(arrays, "swaps"), linked, words, arrays["vectors"]
        )


def word_pairs(sentences: Ragged) -> np.ndarray:
    """[sentence, left word, right word]: whether both are there, and in that order."""
    filled = sentences.filled()
    return np.triu(filled[:, :, None] & filled[:, None], 1)
