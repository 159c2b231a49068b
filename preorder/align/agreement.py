"""The HMM's expectation step, in which a link counts as the product of its two posteriors."""

from typing import NamedTuple

import numpy as np

from preorder.align.directions import UNALIGNED
from preorder.align.lexicon import TranslationTable, find_slot
from preorder.align.settings import MAX_TOKENS
from preorder.align.trellis import FIRST, Trellis, infer, new_trellis
from preorder.core.compiled import hot, inline
from preorder.core.ragged import Ragged

LINK_THRESHOLD = 0.35  # a chosen link's two posteriors have at least this mean

_COUNT_FLOOR = np.float32(1e-5)  # added to every pair's count, so that any link is possible
_NEGLIGIBLE = 0.002  # a link less likely than this is not counted


class Side(NamedTuple):
    """One language's sentences and float32 parameters."""

    sentences: Ragged
    best: np.ndarray  # output: each token's likeliest link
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
            for j in range(target_length):
                count = forward.posteriors[j, FIRST + i] * reverse.posteriors[i, FIRST + j]
                if count > _NEGLIGIBLE:
                    expected.slots[size], expected.counts[size] = scratch.slots[i, j], count
                    size += 1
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
    source_start, target_start = source.sentences.offsets[row], target.sentences.offsets[row]
    target_words = target.sentences.values[target_start : target.sentences.offsets[row + 1]]
    for i in range(source.sentences.offsets[row + 1] - source_start):
        source_word = source.sentences.values[source_start + i]
        for j in range(len(target_words)):
            slot = scratch.slots[i, j] = find_slot(lexicon, source_word, target_words[j])
            count = lexicon.entries[slot].count + _COUNT_FLOOR
            scratch.forward.emissions[j, FIRST + i] = count * source.scales[source_word]
            scratch.reverse.emissions[i, FIRST + j] = count * target.scales[target_words[j]]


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
