"""The arrays of one update of a contextual network. Short sentences are padded at their ends."""

from typing import NamedTuple

import numpy as np

from preorder.classes.features import ABSENT, CAPITALS, WORD
from preorder.core.errors import PreorderError
from preorder.core.links import SOURCE
from preorder.core.ragged import Ragged
from preorder.reorder.crossings import count_crossings, word_pair_gains

HIDDEN_WORDS = 0.05  # the least share of tokens known by class and spelling alone, like rare words
# Moving a word with no link gains and loses nothing, so chance would part it from its phrase. That
# costs more than preordering gains where swaps are rare, so there each has this cost in crossings.
SWAP_COST = 0.05

_LOWERCASED = 0.15  # share of sentences, so that text without capitals is reordered as well
# Where fewer link pairs than this cross, a bounded loss takes every swap for a wrong link.
_RARE_SWAPS, _JUDGED_PAIRS = 0.08, 100_000


class Labels(NamedTuple):
    """What an alignment says of word order."""

    links: Ragged
    usable: np.ndarray  # the rows that say anything
    bounded: bool  # whether the loss is to forgive wrong links

    @staticmethod
    def of(sentences: Ragged, links: Ragged) -> Labels:
        usable = np.flatnonzero(links.lengths > 1)
        if len(usable) == 0:
            raise PreorderError(
                "too little text to learn word order from: no sentence has two links"
            )
        judged = usable[:: 1 + len(usable) // _JUDGED_PAIRS]
        crossing, parallel = count_crossings(links.take(judged), sentences.take(judged).positions())
        return Labels(links, usable, not are_rare(crossing, parallel))

    def padded(self, rows: np.ndarray, length: int) -> tuple[np.ndarray, np.ndarray]:
        """The gains [sentence, left word, right word], and 1 for each word that has a link."""
        links, count = self.links.take(rows), len(rows)
        gains = word_pair_gains(links, np.full(count, length)).values
        linked = np.zeros((count, length), np.float32)
        linked[np.repeat(np.arange(count), links.lengths), links.values[:, SOURCE]] = 1
        return gains.reshape(count, length, length), linked


def are_rare(crossing: float, parallel: float) -> bool:
    """Whether the two languages' orders are much alike, by how many pairs of links cross."""
    return crossing <= _RARE_SWAPS * (crossing + parallel)


def padded_features(sentences: Ragged, features: np.ndarray) -> np.ndarray:
    """[sentence, word, feature], from a row of features for each word of the vocabulary."""
    return sentences.with_values(features[sentences.values]).padded(ABSENT)


def hide_features(features: np.ndarray, word_share: float, random: np.random.Generator) -> None:
    """`features` is [sentence, word, feature]."""
    features[random.random(len(features)) < _LOWERCASED, :, CAPITALS] = ABSENT
    features[random.random(features.shape[:2]) < word_share, WORD] = ABSENT
