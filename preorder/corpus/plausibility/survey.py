"""What the checks keep from their one pass over a corpus."""

from collections.abc import Iterable
from itertools import islice
from typing import NamedTuple

import numpy as np

from preorder.corpus.plausibility.lengths import relative_lengths

_SAMPLE_PAIRS = 8192  # at most
_SAMPLE_CHARACTERS = 1000  # of each line
_BATCH_PAIRS = 4096


class Survey(NamedTuple):
    source_lengths: np.ndarray  # `relative_lengths` of every line
    target_lengths: np.ndarray
    sample: list[tuple[str, str]]  # every `step`th pair, from the first
    step: int
    identical: bool  # whether every pair is one line twice

    @property
    def size(self) -> int:
        return len(self.source_lengths)

    def lines(self, sampled: range) -> range:
        """The lines that a range of the sample stands for."""
        return range(sampled.start * self.step, min(sampled.stop * self.step, self.size))

    def sampled(self, lines: range) -> range:
        """The part of the sample that lies in `lines`."""
        return range(-(-lines.start // self.step), -(-lines.stop // self.step))


def take_survey(pairs: Iterable[tuple[str, str]]) -> Survey:
    sides = bytearray(), bytearray()
    sample: list[tuple[str, str]] = []
    step, identical = 1, True
    unread = iter(pairs)
    while batch := list(islice(unread, _BATCH_PAIRS)):
        sample += [
            (source[:_SAMPLE_CHARACTERS], target[:_SAMPLE_CHARACTERS])
            for source, target in batch[-len(sides[0]) % step :: step]
        ]
        if len(sample) > _SAMPLE_PAIRS:
            sample, step = sample[::2], step * 2
        for side, lengths in enumerate(sides):
            lengths += relative_lengths([pair[side] for pair in batch]).tobytes()
        identical = identical and all(source == target for source, target in batch)
    source_lengths, target_lengths = (np.frombuffer(lengths, np.int8) for lengths in sides)
    return Survey(source_lengths, target_lengths, sample, step, identical)
