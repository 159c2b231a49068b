"""A corpus indexed by emitted word, with the given words that each one shares a sentence with.

An aligner explains the *emitted* side of a corpus by the *given* side. Taking one emitted word at a
time, it needs one column of the translation table, which fits in the cache and which no other
thread touches.
"""

from itertools import pairwise
from typing import NamedTuple

import numpy as np

from preorder.core.compiled import hot
from preorder.core.parallel import map_in_order
from preorder.core.ragged import Ragged
from preorder.core.text import Text

OCCURRENCE = np.dtype(
    [
        ("token", np.uint32),  # index in the whole emitted side
        ("given_start", np.uint32),  # index of its given sentence's first token
        ("given_length", np.uint8),
        ("length", np.uint8),
        ("position", np.uint8),
    ],
    align=True,
)

_BLOCKS = 64


class Block(NamedTuple):
    """A row for each of some consecutive emitted words."""

    occurrences: Ragged  # OCCURRENCE records
    partners: Ragged  # uint32 given words; the first is the null word, numbered after all others
    counts: np.ndarray  # float32 expected links with each partner, all 1 at first


def index_by_word(given: Text, emitted: Text, threads: int) -> list[Block]:
    """Cut the emitted vocabulary into blocks with about equally many occurrences."""
    occurrences = _occurrences(given.sentences, emitted)
    given_words, null_word = given.sentences.values.view(np.uint32), len(given.vocabulary)

    def build(bounds: tuple[int, int]) -> Block:
        rows = occurrences.take(range(*bounds))
        room = int(rows.values["given_length"].sum()) + rows.row_count + 1
        found = Ragged(np.empty(room, np.uint32), np.zeros_like(rows.offsets))
        _find_partners(rows, given_words, np.full(null_word, -1, np.int32), found)
        partners = found.with_values(found.values[: found.offsets[-1]].copy())
        return Block(rows, partners, np.ones(len(partners.values), np.float32))

    shares = np.linspace(0, len(occurrences.values), _BLOCKS, endpoint=False)
    starts = np.unique(np.searchsorted(occurrences.offsets, shares)).tolist()
    return list(map_in_order(build, pairwise([*starts, occurrences.row_count]), threads))


def _occurrences(given: Ragged, emitted: Text) -> Ragged:
    words, lengths = emitted.sentences.values, emitted.sentences.lengths
    records = np.zeros(len(words), OCCURRENCE)
    records["token"] = np.arange(len(words))
    records["given_start"] = np.repeat(given.offsets[:-1], lengths)
    records["given_length"] = np.repeat(given.lengths, lengths)
    records["length"] = np.repeat(lengths, lengths)
    records["position"] = emitted.sentences.positions().values
    # Sorting packed keys is several times as fast as a stable argsort.
    by_word = np.sort(words.astype(np.int64) << 32 | records["token"]).astype(np.uint32)
    return Ragged.from_lengths(records.take(by_word), emitted.word_counts())


@hot
def _find_partners(
    occurrences: Ragged, given_words: np.ndarray, last_seen_with: np.ndarray, partners: Ragged
) -> None:
    size = 0
    for word in range(len(occurrences.offsets) - 1):
        partners.values[size] = len(last_seen_with)
        size += occurrences.offsets[word + 1] > occurrences.offsets[word]  # unless never used
        for index in range(occurrences.offsets[word], occurrences.offsets[word + 1]):
            occurrence = occurrences.values[index]
            for position in range(occurrence.given_length):
                partner = given_words[occurrence.given_start + position]
                partners.values[size] = partner  # kept only if new, without a branch
                size += last_seen_with[partner] != word
                last_seen_with[partner] = word
        partners.offsets[word + 1] = size
