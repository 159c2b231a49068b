"""Taking dev and test sets out of the training corpora."""

from array import array
from collections.abc import Iterator, Sequence

import numpy as np

from preorder.core.blocks import pieces
from preorder.core.errors import PreorderError
from preorder.corpus.exclusions import sentence_key
from preorder.corpus.languages import Languages
from preorder.corpus.reading import read_pairs
from preorder.corpus.settings import Corpus

_NO_LETTERS = 0


def hold_out(
    train: Sequence[Corpus], languages: Languages, count: int, skip: int = 0
) -> list[tuple[str, str]]:
    """The `count` pairs after the first `skip` in hash order. No sentence comes twice.

    It reads the corpora twice, so as to hold two numbers for a pair and none of its text.
    """

    def pairs() -> Iterator[tuple[str, str]]:
        return (pair for corpus in train for pair in read_pairs(corpus, languages))

    digests = (sentence_key(line) for pair in pairs() for line in pair)
    keys = np.asarray(array("Q", (int(each, 16) if each else _NO_LETTERS for each in digests)))
    distinct = np.flatnonzero(np.fromiter(_are_new(keys), np.bool_))
    if len(distinct) < 2 * (skip + count):
        raise PreorderError(
            f"cannot hold out {skip + count:,} of only {len(distinct):,} distinct training pairs: "
            "lower `holdout`, so that at least half are left"
        )
    chosen = dict.fromkeys(distinct[np.argsort(keys[2 * distinct])[skip : skip + count]].tolist())
    found = {row: pair for row, pair in enumerate(pairs()) if row in chosen}
    return [found[row] for row in chosen]


def _are_new(keys: np.ndarray) -> Iterator[bool]:
    """Whether each pair has two sentences that no new pair before it has."""
    ranked = np.sort(keys)
    seen = bytearray(len(keys))  # by a key's first place in `ranked`
    if _NO_LETTERS in ranked[:1]:
        seen[0] = True
    for piece in pieces(keys.reshape(-1, 2)):
        for source, target in zip(*ranked.searchsorted(piece).T.tolist(), strict=True):
            is_new = not (seen[source] or seen[target])
            if is_new:
                seen[source] = seen[target] = True
            yield is_new
