"""Expected links between source and target words, shared by the HMM's two directions."""

from typing import NamedTuple

import numpy as np

from preorder.align.fast_align import Direction
from preorder.core.compiled import hot, inline
from preorder.core.parallel import chunks, map_in_order
from preorder.core.text import Text

ABSENT = -1

_ENTRY = np.dtype([("target", np.int32), ("count", np.float32)], align=True)
_MODEL_1_ITERATIONS, _MODEL_1_SENTENCES = 2, 300_000
_NEGLIGIBLE_SHARE = 0.001  # of the rarer word's occurrences; a pair linked less is dropped


class Pairs(NamedTuple):
    sources: np.ndarray  # int32
    targets: np.ndarray  # int32
    counts: np.ndarray  # float32


class TranslationTable(NamedTuple):
    """A linear-probing table of target words for each source word."""

    entries: np.ndarray  # _ENTRY records; an unused one has the target ABSENT and no count
    offsets: np.ndarray  # of the tables, whose sizes are powers of two

    @staticmethod
    def from_pairs(pairs: Pairs, source_words: int) -> TranslationTable:
        needed = 1 + 2 * np.bincount(pairs.sources, minlength=source_words)
        offsets = np.append(0, np.cumsum(1 << np.ceil(np.log2(needed)).astype(np.int64)))
        lexicon = TranslationTable(np.zeros(offsets[-1], _ENTRY), offsets)
        lexicon.entries["target"] = ABSENT
        _insert(lexicon, pairs)
        return lexicon

    def recounted(self, counts: np.ndarray) -> Pairs:
        """The pairs, given a new count for each slot."""
        slots = np.flatnonzero((counts > 0) & (self.entries["target"] != ABSENT))
        sources = np.searchsorted(self.offsets, slots, "right").astype(np.int32) - 1
        return Pairs(sources, self.entries["target"][slots], counts[slots].astype(np.float32))


def model_1_pairs(source: Text, target: Text, threads: int) -> Pairs:
    """The pairs that IBM Model 1 links both ways, with the geometric mean of its two counts.

    It holds every two words that meet, so a large corpus is taken in parts, whose counts add up.
    """
    count = -(-len(source) // _MODEL_1_SENTENCES)
    keys, counts = np.empty(0, np.int64), np.empty(0, np.float32)
    for rows in chunks(len(source), -(-len(source) // count)):
        part = _agreed_pairs(source.take(rows), target.take(rows), threads)
        if count == 1:
            return part
        keys = np.append(keys, part.sources.astype(np.int64) << 32 | part.targets)
        keys, numbers = np.unique(keys, return_inverse=True)
        counts = np.bincount(numbers, np.append(counts, part.counts)).astype(np.float32)
    return Pairs((keys >> 32).astype(np.int32), keys.astype(np.int32), counts)


def _agreed_pairs(source: Text, target: Text, threads: int) -> Pairs:
    forward = _one_way(source, target, threads)
    lexicon = TranslationTable.from_pairs(forward, len(source.vocabulary))
    targets, sources, counts = _one_way(target, source, threads)
    _multiply(lexicon, Pairs(sources, targets, counts))
    agreed = counts > 0
    return Pairs(sources[agreed], targets[agreed], np.sqrt(counts[agreed]))


def _one_way(given: Text, emitted: Text, threads: int) -> Pairs:
    model = Direction(given, emitted, diagonal=False, variational=False, threads=threads)
    model.train(_MODEL_1_ITERATIONS)
    given_counts, emitted_counts = np.append(given.word_counts(), 0), emitted.word_counts()
    first_words = np.cumsum(
        [0, *(block.partners.row_count for block in model.blocks)], dtype=np.int32
    )

    def likely_pairs(block: int) -> Pairs:
        _, partners, counts = model.blocks[block]
        words = np.repeat(
            np.arange(*first_words[block : block + 2], dtype=np.int32), partners.lengths
        )
        rarer = np.minimum(given_counts[partners.values], emitted_counts[words])
        kept = (counts > _NEGLIGIBLE_SHARE * rarer) & (rarer > 0)  # never the null word
        return Pairs(partners.values[kept].view(np.int32), words[kept], counts[kept])

    parts = map_in_order(likely_pairs, range(len(model.blocks)), threads)
    return Pairs(*map(np.concatenate, zip(*parts, strict=True)))


@inline
def first_slot(lexicon: TranslationTable, source: int, target: int) -> int:
    """Where the search for a pair starts."""
    start, stop = lexicon.offsets[np.uint64(source)], lexicon.offsets[np.uint64(source + 1)]
    return start + ((target * 0x9E3779B97F4A7C1 >> 32) & (stop - start - 1))


@inline
def find_slot(lexicon: TranslationTable, source: int, target: int) -> int:
    """The pair's slot, or the unused one where it would go."""
    start, stop = lexicon.offsets[np.uint64(source)], lexicon.offsets[np.uint64(source + 1)]
    slot = first_slot(lexicon, source, target)
    while True:
        found = lexicon.entries[np.uint64(slot)].target
        if (found == target) | (found == ABSENT):
            return slot
        slot = slot + 1 if slot + 1 < stop else start


@hot
def _insert(lexicon: TranslationTable, pairs: Pairs) -> None:
    for pair in range(len(pairs.counts)):
        entry = lexicon.entries[find_slot(lexicon, pairs.sources[pair], pairs.targets[pair])]
        entry.target, entry.count = pairs.targets[pair], pairs.counts[pair]


@hot
def _multiply(lexicon: TranslationTable, pairs: Pairs) -> None:
    """Multiply each pair's count by the lexicon's."""
    for pair in range(len(pairs.counts)):
        slot = find_slot(lexicon, pairs.sources[pair], pairs.targets[pair])
        pairs.counts[pair] *= lexicon.entries[slot].count
