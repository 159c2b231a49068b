"""Aligning several corpora at once.

A corpus gains from others like it, but a larger one of another domain drowns out its evidence.
"""

import logging
from collections.abc import Sequence

import numpy as np

from preorder.align.aligner import align
from preorder.align.directions import Directions
from preorder.align.settings import AlignerSettings
from preorder.core.text import Text

_FOREIGN_RATIO = 2  # two halves of one corpus have about 1


def align_corpora(
    source: Text, target: Text, corpora: Sequence[range], settings: AlignerSettings, threads: int
) -> list[Directions]:
    """Align them together, and then again on its own each one that stands apart."""
    together = align(source, target, settings, threads)

    def directions(rows: range) -> Directions:
        if not stands_apart(source, target, rows):
            return together.take(rows)
        logging.getLogger(__name__).info(f"{len(rows):,} pairs are unlike the rest: aligning them")
        return align(source.take(rows).compact(), target.take(rows).compact(), settings, threads)

    return list(map(directions, corpora))


def stands_apart(source: Text, target: Text, rows: range) -> bool:
    """Whether these pairs are the lesser part, and yet know their own words far better.

    A token is new to them if its word occurs only once there, and new to the rest if never there.
    """
    if 2 * len(source.take(rows).sentences.values) >= len(source.sentences.values):
        return False
    own = np.concatenate([side.take(rows).word_counts() for side in (source, target)])
    rest = np.concatenate([side.word_counts() for side in (source, target)]) - own
    return bool(own[rest == 0].sum() > _FOREIGN_RATIO * np.count_nonzero(own == 1))
