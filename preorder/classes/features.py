"""What a network knows of a word: rows of one embedding table, which it sums."""

import unicodedata
import zlib
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cache, lru_cache
from itertools import groupby

import numpy as np

from preorder.classes.model import WordClasses
from preorder.core.text import Text

ABSENT = 0  # the row of a rare word, and of any feature that training hides
WORD, CAPITALS = 0, 1  # columns of `WordFeatures.features`

_CAPITAL_ROWS = 3  # lower case (which is ABSENT), a first capital, and all capitals
_SPELLING_ROWS = 8192
_COLUMNS = 8


@dataclass(frozen=True)
class WordFeatures:
    classes: WordClasses
    word_count: int  # this many of the most frequent words have a row of their own

    @staticmethod
    def of(text: Text, classes: WordClasses, most: int, least_count: int) -> WordFeatures:
        """Of the text that the classes are from."""
        frequent = int((text.lowercase().word_counts() >= least_count).sum())
        return WordFeatures(classes, min(most, frequent))

    @property
    def size(self) -> int:
        return _CAPITAL_ROWS + _SPELLING_ROWS + self.classes.count + self.word_count

    def features(self, words: Sequence[str]) -> np.ndarray:
        """For each word: the rows of itself, its capitals, its class and its spelling."""
        first_class = _CAPITAL_ROWS + _SPELLING_ROWS
        first_word = first_class + self.classes.count
        lowered = [word.lower() for word in words]
        ranks = self.classes.vocabulary.encode(lowered)
        is_frequent = (ranks >= 0) & (ranks < self.word_count)
        hashes = list(map(_spelling, lowered))
        features = np.empty((len(words), _COLUMNS), np.int32)
        features[:, WORD] = np.where(is_frequent, first_word + ranks, ABSENT)
        features[:, CAPITALS] = [word[0].isupper() + word.isupper() for word in words]
        features[:, 2] = first_class + self.classes.classes[ranks]
        features[:, 3:] = _CAPITAL_ROWS + np.reshape(hashes, (-1, _COLUMNS - 3)) % _SPELLING_ROWS
        return features


@lru_cache(1 << 15)
def _spelling(word: str) -> tuple[int, ...]:
    """Hashes of three suffixes, a prefix, and the kinds of character that the word is made of."""
    shape = " ".join(kind for kind, _ in groupby(map(_kind, word)))
    parts = f"1 {word[-1:]}", f"2 {word[-2:]}", f"3 {word[-3:]}", f"first {word[:3]}", shape
    return tuple(zlib.crc32(part.encode()) for part in parts)


@cache
def _kind(character: str) -> str:
    """A letter's script, such as KATAKANA, or another character's Unicode category."""
    if character.isalpha():
        return unicodedata.name(character, "").partition(" ")[0]
    return unicodedata.category(character)
