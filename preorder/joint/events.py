"""A linked translation as the steps that the joint model predicts, for training and for scoring.

The source has a slot for each word, counted from 1, and one at either end. Each step chooses a slot
and writes a word. Slot 0 is that of a word with no link, and choosing the last slot ends the
translation. A step sees only a few before it, so the translations in a list share most of theirs.
"""

from functools import lru_cache
from typing import NamedTuple

import numpy as np

from preorder.core.compiled import hot, inline
from preorder.core.hashing import mix
from preorder.core.key_table import claim_slots, empty_table
from preorder.core.ragged import Ragged

EDGE = 0  # the word beyond either end of a translation
UNLINKED = 0
HISTORY = 3  # words
MOST_WORDS = 3  # of one source word's, that are told apart

# A jump is known by its direction and by the first of these that it does not exceed.
_DISTANCES = (0, 1, 2, 3, 4, 7, 12, 19)
JUMPS = 2 * len(_DISTANCES) + 1

EVENT = np.dtype(
    [
        ("sentence", "i4"),
        ("word", "i4"),
        ("slot", "i4"),
        ("history", f"{HISTORY}i4"),  # the latest first
        ("last", "i4"),  # the slot of the latest word with a link, or 0
        ("before", "i4"),  # the different one before that, or 0
        ("context_key", "i8"),  # of those three
        ("key", "i8"),  # of those, its word and its slot
    ]
)


class Linked(NamedTuple):
    """Translations, of which several may have one source."""

    words: Ragged  # int32, from 1
    slots: np.ndarray  # int32, for each word
    sentences: np.ndarray  # int32: the source of each translation
    lengths: np.ndarray  # int64, of each source

    def events(self, backward: bool) -> Ragged:
        """A row of `EVENT` for each translation, with one more than it has words."""
        lengths = self.words.lengths + 1
        events = Ragged.from_lengths(np.empty(lengths.sum(), EVENT), lengths)
        _walk(self, backward, events)
        return events

    def fertilities(self) -> Ragged:
        """For each translation and each word of its source, how many words that has given."""
        lengths = self.lengths[self.sentences]
        offsets = np.append(0, lengths.cumsum())
        places = offsets[:-1].repeat(self.words.lengths) + self.slots - 1
        counts = np.bincount(places[self.slots != UNLINKED], minlength=offsets[-1])
        return Ragged(counts.clip(max=MOST_WORDS), offsets)


@lru_cache(1024)
def jump_kinds(length: int, longest: int | None = None) -> np.ndarray:
    """[from, to] for a source's slots, padded to the `longest`'s. To no word, it is `JUMPS`."""
    slots = np.arange((longest or length) + 2)
    jumps = slots - slots[:, None]
    kinds = len(_DISTANCES) + np.sign(jumps) * np.searchsorted(_DISTANCES, np.abs(jumps))
    return np.where((slots > 0) & (slots <= length), kinds, JUMPS).astype(np.uint8)


def distinct(keys: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """A place for each distinct key, and each key's number among those."""
    table = empty_table(len(keys))
    slots = claim_slots(table, keys >> 1 & np.iinfo(np.int64).max)
    table[slots] = np.arange(len(keys))
    places = np.flatnonzero(table[slots] == np.arange(len(keys)))
    table[slots[places]] = np.arange(len(places))
    return places, table[slots]


@hot
def _walk(linked: Linked, backward: bool, events: Ragged) -> None:
    for row in range(len(linked.sentences)):
        first, stop = linked.words.offsets[row], linked.words.offsets[row + 1]
        last = before = UNLINKED
        for step in range(stop - first + 1):
            number = events.offsets[row] + step
            event = events.values[number]
            event.sentence, event.last, event.before = linked.sentences[row], last, before
            for back in range(HISTORY):
                event.history[back] = events.values[number - back - 1].word if back < step else EDGE
            event.word, event.slot = EDGE, linked.lengths[event.sentence] + 1
            if step < stop - first:
                place = stop - 1 - step if backward else first + step
                event.word, event.slot = linked.words.values[place], linked.slots[place]
            _set_keys(event)
            if event.slot != UNLINKED and event.slot != last:
                last, before = event.slot, last


@inline
def _set_keys(event: np.record) -> None:
    key = mix(mix(0, event.last), event.before)
    for back in range(HISTORY):
        key = mix(key, event.history[back])
    event.context_key, event.key = key, mix(mix(key, event.word), event.slot)
