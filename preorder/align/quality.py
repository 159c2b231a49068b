"""Precision, recall and alignment error rate against gold links (Och and Ney 2003)."""

from typing import NamedTuple

import numpy as np

from preorder.core.errors import PreorderError
from preorder.core.links import SOURCE, TARGET
from preorder.core.ragged import Ragged


class Quality(NamedTuple):
    """Fractions of 1. Without possible links, the error rate is one minus F1."""

    precision: float
    recall: float
    error_rate: float


def alignment_quality(links: Ragged, sure: Ragged, possible: Ragged | None = None) -> Quality:
    """Score links over a whole corpus. Sure links count as possible, listed there or not."""
    possible = sure if possible is None else possible
    if not links.row_count == sure.row_count == possible.row_count:
        raise PreorderError("the links and the gold links cover different numbers of sentences")
    if not len(sure.values):
        raise PreorderError("the gold alignment has no sure links to score against")
    found = _keys(links)
    is_sure = np.isin(found, _keys(sure))
    hits, allowed = int(is_sure.sum()), int((is_sure | np.isin(found, _keys(possible))).sum())
    return Quality(
        precision=allowed / max(len(found), 1),
        recall=hits / len(sure.values),
        error_rate=1 - (hits + allowed) / (len(found) + len(sure.values)),
    )


def _keys(links: Ragged) -> np.ndarray:
    rows = np.repeat(np.arange(links.row_count), links.lengths)
    return (rows << 16 | links.values[:, SOURCE]) << 16 | links.values[:, TARGET]
