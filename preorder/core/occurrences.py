"""Texts as one run of cells in a scratch file, with the places where each word occurs."""

from collections.abc import Iterable, Sequence
from pathlib import Path
from typing import NamedTuple

import numpy as np

from preorder.core.blocks import count_values, pieces, release
from preorder.core.compiled import hot
from preorder.core.errors import PreorderError
from preorder.core.ragged import Ragged
from preorder.core.scratch import RecordFile, scratch_array


class Occurrences(NamedTuple):
    cells: np.ndarray  # uint32 words
    places: Ragged  # for each word, its int32 places among the cells, in rising order


def find_occurrences(
    blocks: Iterable[Ragged],
    word_count: int,
    opening: Sequence[int],
    closing: int,
    scratch: Path | None,
) -> Occurrences:
    """Each sentence stands between the `opening` words and the `closing` one."""
    file = RecordFile(np.dtype(np.uint32), scratch)
    for words, offsets in blocks:
        bounds = np.column_stack([*[offsets[:-1]] * len(opening), offsets[1:]]).ravel()
        markers = np.tile([*opening, closing], len(offsets) - 1)
        file.append(np.insert(words.astype(np.uint32), bounds, markers))
    if len(file) >= 2**31:
        raise PreorderError("a text may have two billion words at most: cut it into several")
    cells = file.mapped()
    places = scratch_array(len(cells), np.int32, scratch)
    by_word = Ragged.from_lengths(places, count_values(cells, word_count))
    free, start = by_word.offsets.copy(), 0
    for piece in pieces(cells):
        _note_places(piece, start, free, places)
        start += len(piece)
    release(places)
    return Occurrences(cells, by_word)


@hot
def _note_places(cells: np.ndarray, start: int, free: np.ndarray, places: np.ndarray) -> None:
    for index, word in enumerate(cells):
        places[free[word]] = start + index
        free[word] += 1
