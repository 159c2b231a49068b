"""Choosing the pairs to train on."""

import hashlib
from collections import defaultdict
from collections.abc import Sequence, Set
from itertools import accumulate, pairwise

import numpy as np

from preorder.core.blocks import row_blocks
from preorder.core.errors import PreorderError
from preorder.core.text import Text
from preorder.corpus.exclusions import sentence_key
from preorder.corpus.settings import MIN_PAIRS, CleaningSettings


def clean(
    source: Text,
    target: Text,
    corpus_lines: Sequence[int],
    excluded: Set[str],
    settings: CleaningSettings,
) -> tuple[np.ndarray, dict[str, int]]:
    """Return the kept rows, and how many were dropped for each reason (the first that applies)."""
    if len(source) != len(target):
        raise PreorderError(
            f"the source has {len(source):,} lines and the target has {len(target):,}: "
            "each line must translate the same line of the other"
        )
    faults: dict[str, np.ndarray] = defaultdict(lambda: np.empty(len(source), np.bool_))
    digests = np.empty(len(source), np.uint64)
    for block in row_blocks(source.sentences.offsets + target.sentences.offsets):
        sides, place = (source.fetch(block), target.fetch(block)), slice(block.start, block.stop)
        for reason, faulty in _faults(*sides, excluded, settings).items():
            faults[reason][place] = faulty
        digests[place] = _digests(*sides)
    faults["duplicate"] = _repeats(digests, corpus_lines) & settings.drop_duplicates
    kept = np.ones(len(source), np.bool_)
    dropped = {}
    for reason, faulty in faults.items():
        dropped[reason] = int(np.count_nonzero(kept & faulty))
        kept &= ~faulty
    rows = np.flatnonzero(kept)
    if len(rows) < MIN_PAIRS:
        reasons = "".join(f"; {reason}: {count:,}" for reason, count in dropped.items() if count)
        raise PreorderError(
            f"too little to train on: {len(rows)} of {len(source):,} pairs are usable{reasons}. "
            f"Give at least {MIN_PAIRS} distinct pairs; useful systems take thousands"
        )
    return rows, dropped


def _faults(
    source: Text, target: Text, excluded: Set[str], settings: CleaningSettings
) -> dict[str, np.ndarray]:
    shorter = np.minimum(source.sentences.lengths, target.sentences.lengths)
    longer = np.maximum(source.sentences.lengths, target.sentences.lengths)
    return {
        "empty": shorter == 0,
        "in a dev or test set": _listed(source, excluded) | _listed(target, excluded),
        "too long": longer > settings.max_length,
        "length ratio": longer > settings.max_ratio * shorter,
    }


def _listed(text: Text, keys: Set[str]) -> np.ndarray:
    return np.fromiter((sentence_key("".join(tokens)) in keys for tokens in text), np.bool_)


def _digests(source: Text, target: Text) -> np.ndarray:
    def digest(row: int) -> bytes:
        sides = (source.sentences.row(row).tobytes(), target.sentences.row(row).tobytes())
        return hashlib.blake2b(b"\xff\xff\xff\xff".join(sides), digest_size=8).digest()

    return np.frombuffer(b"".join(map(digest, range(len(source)))), np.uint64)


def _repeats(digests: np.ndarray, corpus_lines: Sequence[int]) -> np.ndarray:
    """Each corpus keeps a copy of its own: it is weighted alone, wherever it stands in the list."""
    repeats = np.ones(len(digests), np.bool_)
    for start, stop in pairwise(accumulate(corpus_lines, initial=0)):
        repeats[start + np.unique(digests[start:stop], return_index=True)[1]] = False
    return repeats
