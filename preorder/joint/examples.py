"""From an aligned corpus to the arrays of one update."""

from dataclasses import dataclass

import numpy as np

from preorder.classes.features import ABSENT, CAPITALS, WORD, WordFeatures
from preorder.core.links import SOURCE, TARGET
from preorder.core.ragged import Ragged
from preorder.core.text import Text
from preorder.joint.events import EDGE, UNLINKED, Linked, jump_kinds
from preorder.joint.words import row_count, slots_of, with_edge

Arrays = dict[str, np.ndarray]

# The commonest words are rivals in every update, and this many of the others are drawn.
_STANDING_RIVALS, _DRAWN_RIVALS = 192, 320
_FLATTENING = 0.75  # the power of a word's count that it is drawn by
_LOWERCASED = 0.1  # share of sentences, so that text without capitals is scored as well


def first_links(source: Ragged, target: Ragged, links: Ragged, orders: Ragged | None) -> Ragged:
    """Each target word's slot: that of its link which the decoder reads first, as in a phrase."""
    positions = links.values[:, SOURCE]
    places = positions.astype(np.int64)
    if orders is not None:
        places += source.offsets[:-1].repeat(links.lengths)
        places = np.argsort(orders.row_starts() + orders.values)[places]
    words = target.offsets[:-1].repeat(links.lengths) + links.values[:, TARGET]
    by_word = np.lexsort((places, words))
    firsts = by_word[np.diff(words[by_word], prepend=-1) > 0]
    slots = np.full(len(target.values), UNLINKED, np.int32)
    slots[words[firsts]] = positions[firsts] + 1
    return target.with_values(slots)


@dataclass
class Corpus:
    source: Text
    target: Text
    slots: Ragged  # from `first_links`
    word_features: tuple[WordFeatures, WordFeatures]

    def __post_init__(self) -> None:
        words = self.source.vocabulary.words, self.target.vocabulary.words
        self._features = list(map(with_edge, self.word_features, words, strict=True))
        counts = np.append(0, self.target.word_counts())
        rows, size = self._features[TARGET][:, WORD], row_count(self.word_features[TARGET])
        means = np.bincount(rows, counts, size) / np.bincount(rows, minlength=size).clip(min=1)
        self.priors = np.log(means.clip(min=1) / counts.sum()).astype(np.float32)
        """For each row of the target's embeddings, the log frequency of a word that has it."""
        ranked = np.argsort(-counts, kind="stable")[: np.count_nonzero(counts)]
        self._standing, self._others = np.split(ranked, [_STANDING_RIVALS])
        weights = counts[self._others] ** _FLATTENING
        self._chances = weights / weights.sum()
        self._bounds = self._chances.cumsum()[:-1]

    def examples(
        self, rows: np.ndarray, hidden_words: float, random: np.random.Generator
    ) -> tuple[Arrays, list[Arrays]]:
        """The fields of `Examples`, and of its directions. A share of the source words is known
        only as rare ones are."""
        source, target = self.source.sentences.take(rows), self.target.sentences.take(rows)
        rivals, weights = self._rivals(random)
        ids = np.concatenate([[EDGE], rivals, target.values + 1])
        used, numbers = np.unique(ids, return_inverse=True)
        words = target.with_values(numbers[1 + len(rivals) :].astype(np.int32))
        sentences = np.arange(len(rows), dtype=np.int32)
        linked = Linked(words, self.slots.take(rows).values, sentences, source.lengths)
        target_features = self._features[TARGET][used]
        return {
            "source_features": self._padded(source, hidden_words, random),
            "lengths": source.lengths,
            "fertilities": linked.fertilities().values,
            "target_features": target_features,
            "priors": self.priors[target_features[:, WORD]],
            "rivals": numbers[1 : 1 + len(rivals)],
            "rival_weights": weights,
        }, [event_arrays(linked, backward) for backward in (False, True)]

    def _rivals(self, random: np.random.Generator) -> tuple[np.ndarray, np.ndarray]:
        """Evenly spaced draws, which vary less than independent ones."""
        count = _DRAWN_RIVALS if len(self._others) else 0
        drawn = self._bounds.searchsorted((random.random() + np.arange(count)) / _DRAWN_RIVALS)
        weights = np.append(np.zeros(len(self._standing)), -np.log(count * self._chances[drawn]))
        return np.append(self._standing, self._others[drawn]), weights.astype(np.float32)

    def _padded(self, source: Ragged, share: float, random: np.random.Generator) -> np.ndarray:
        slots, table = slots_of(source), self._features[SOURCE]
        features = table[slots.values]
        features[(random.random(len(features)) < share) & (slots.values != EDGE), WORD] = ABSENT
        padded = slots.with_values(features).padded(ABSENT)
        padded[random.random(len(padded)) < _LOWERCASED, :, CAPITALS] = ABSENT
        return padded


def event_arrays(linked: Linked, backward: bool) -> Arrays:
    """The fields of `Events`, for one translation of each source."""
    events = linked.events(backward)
    names = "sentence", "word", "slot", "history", "last", "before"
    arrays = {name: events.values[name].astype(np.int64) for name in names}
    sentences, steps = arrays["sentence"], events.positions().values.astype(np.int64)
    jumps = np.stack([jump_kinds(length, linked.lengths.max()) for length in linked.lengths])
    first_steps = np.full(jumps.shape[:2], len(steps))
    np.minimum.at(first_steps, (sentences, arrays["slot"]), steps)
    first_steps[:, UNLINKED] = len(steps)
    own_jumps = jumps[sentences, arrays["last"]].astype(np.int64)
    seen = first_steps[sentences] < steps[:, None]
    return arrays | {"step": steps, "jumps": own_jumps, "seen": seen}
