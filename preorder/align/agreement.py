"""The HMM's expectation step, in which a link counts as the product of its two posteriors."""

from typing import NamedTuple

import numpy as np

from preorder.align.directions import UNALIGNED
from preorder.align.lexicon import TranslationTable, find_slot, first_slot
from preorder.align.settings import MAX_TOKENS
from preorder.align.trellis import FIRST, Trellis, infer, new_trellis
from preorder.core.compiled import hot, inline
from preorder.core.prefetch import prefetch
from preorder.core.ragged import Ragged

LINK_THRESHOLD = 0.35  # a chosen link's two posteriors have at least this mean

_COUNT_FLOOR = np.float32(1e-5)  # added to every pair's count, so that any link is possible
_NEGLIGIBLE = 0.002  # a link less likely than this is not counted


class Side(NamedTuple):
    """One language's sentences and float32 parameters."""

    sentences: Ragged
    best: np.ndarray  # output: each token's likeliest link; empty where that is not wanted
    contexts: np.ndarray  # for each word, the row of `jumps` that applies after it is emitted
    scales: np.ndarray  # for each word, what turns its pairs' counts into emission probabilities
    null_emissions: np.ndarray  # for each word
    jumps: np.ndarray  # by context and outcome, over the other side's positions


class Expected(NamedTuple):
    slots: np.ndarray  # in the lexicon, of each link
    counts: np.ndarray  # of each link
    jump_counts: np.ndarray  # by emitted side, context and outcome


class _Scratch(NamedTuple):
    forward: Trellis  # emits the target
    reverse: Trellis
    slots: np.ndarray  # in the lexicon, by source and target position


def expect(lexicon: TranslationTable, source: Side, target: Side, rows: range) -> Expected:
    """Count the links and jumps of some sentence pairs, and note each token's best link."""
    room = source.sentences.take(rows).lengths @ target.sentences.take(rows).lengths
    jump_counts = np.zeros((2, *source.jumps.shape), np.float32)
    expected = Expected(np.empty(room, np.int64), np.empty(room, np.float32), jump_counts)
    scratch = _Scratch(
        forward=new_trellis(target.jumps, jump_counts[1]),
        reverse=new_trellis(source.jumps, jump_counts[0]),
        slots=np.empty((MAX_TOKENS, MAX_TOKENS), np.int64),
    )
    size = _expect(lexicon, source, target, (rows.start, rows.stop), scratch, expected)
    return Expected(expected.slots[:size], expected.counts[:size], jump_counts)


@hot
def _expect(
    lexicon: TranslationTable,
    source: Side,
    target: Side,
    rows: tuple[int, int],
    scratch: _Scratch,
    expected: Expected,
) -> int:
    forward, reverse, size = scratch.forward, scratch.reverse, 0
    for row in range(rows[0], rows[1]):
        source_length = _load_words(source, row, reverse)
        target_length = _load_words(target, row, forward)
        _load_emissions(lexicon, source, target, row, scratch)
        infer(forward, source_length, target_length)
        infer(reverse, target_length, source_length)
        for i in range(source_length):
            own, others = reverse.posteriors[i, FIRST:], forward.posteriors[:, FIRST + i]
            for j in range(target_length):
                count = others[j] * own[j]
                if count > _NEGLIGIBLE:
                    expected.slots[size], expected.counts[size] = scratch.slots[i, j], count
                    size += 1
        if len(source.best):
            _choose(target, row, forward, reverse, source_length)
            _choose(source, row, reverse, forward, target_length)
    return size


@inline
def _load_words(side: Side, row: int, trellis: Trellis) -> int:
    """Fill in what depends on the emitted sentence alone, and return its length."""
    words = side.sentences.values[side.sentences.offsets[row] : side.sentences.offsets[row + 1]]
    for step, word in enumerate(words):
        trellis.null_emissions[step] = side.null_emissions[word]
        trellis.contexts[step + 1] = side.contexts[word]
    return len(words)


@inline
def _load_emissions(
    lexicon: TranslationTable, source: Side, target: Side, row: int, scratch: _Scratch
) -> None:
    sources, targets = source.sentences, target.sentences
    source_words = sources.values[sources.offsets[row] : sources.offsets[row + 1]]
    target_words = targets.values[targets.offsets[row] : targets.offsets[row + 1]]
    for source_word in source_words:
        for target_word in target_words:
            prefetch(lexicon.entries, first_slot(lexicon, source_word, target_word))
    for i in range(len(source_words)):
        source_word, slots = source_words[i], scratch.slots[i]
        for j in range(len(target_words)):
            slots[j] = find_slot(lexicon, source_word, target_words[j])
        scale, reverse = source.scales[source_word], scratch.reverse.emissions[i, FIRST:]
        forward = scratch.forward.emissions[:, FIRST + i]
        for j in range(len(target_words)):
            count = lexicon.entries[np.uint64(slots[j])].count + _COUNT_FLOOR
            forward[j] = count * scale
            reverse[j] = count * target.scales[np.uint32(target_words[j])]


@inline
def _choose(side: Side, row: int, own: Trellis, other: Trellis, given_length: int) -> None:
    """Posterior decoding, with one link a token at most."""
    start = side.sentences.offsets[row]
    for j in range(side.sentences.offsets[row + 1] - start):
        highest, choice = np.float32(2 * LINK_THRESHOLD), UNALIGNED
        for i in range(given_length):
            both = own.posteriors[j, FIRST + i] + other.posteriors[i, FIRST + j]
            if both > highest:
                highest, choice = both, i
        side.best[start + j] = choice
