"""Working through arrays that are larger than a job's memory, a block at a time.

Such an array maps a file: a stored one that was loaded `read_only`, or a scratch file. The pages
that a job has touched count as its memory until they are released.
"""

import math
import mmap
from collections.abc import Iterable, Iterator, Mapping
from itertools import pairwise
from pathlib import Path
from typing import Any

import numpy as np
from numpy.lib.format import header_data_from_array_1_0, write_array_header_1_0

from preorder.core import storage
from preorder.core.parallel import chunks
from preorder.core.ragged import Ragged
from preorder.core.scratch import RecordFile

VALUES_AT_ONCE = 1 << 19  # no result depends on it
_ROWS_AT_ONCE = 1 << 16


def row_blocks(offsets: np.ndarray, size: int | None = None) -> list[range]:
    """Cut rows into the fewest like runs of about `size` values at most. There is always one."""
    count = -(-int(offsets[-1]) // (size or VALUES_AT_ONCE))
    inner = offsets.searchsorted(np.arange(1, count) * offsets[-1] // max(count, 1))
    bounds = sorted({0, *inner.tolist(), len(offsets) - 1})
    return [range(*each) for each in pairwise(bounds)] or [range(0)]


def release(*arrays: np.ndarray) -> None:
    """Give back the pages of the files that these map. They return when they are next touched."""
    for array in arrays:
        owner: Any = array
        while isinstance(owner, np.ndarray) and not isinstance(owner.base, mmap.mmap):
            owner = owner.base
        if isinstance(owner, np.memmap) and owner.mode != "c":  # which would lose its changes
            owner.base.madvise(mmap.MADV_DONTNEED)  # type: ignore[union-attr]


def pieces(array: np.ndarray) -> Iterator[np.ndarray]:
    """Its blocks in turn, each released once the next is asked for."""
    for block in chunks(len(array), VALUES_AT_ONCE):
        yield array[block.start : block.stop]
        release(array)


def fetch(stored: Ragged, rows: np.ndarray | range) -> Ragged:
    """A copy of some rows, which are best in rising order, that leaves no page in memory."""

    def copy(near: np.ndarray | range) -> Ragged:
        taken = Ragged(*map(np.array, stored.take(near)))
        release(*stored)
        return taken

    if isinstance(rows, range):
        return copy(rows)
    cuts = np.flatnonzero(np.diff(rows // _ROWS_AT_ONCE)) + 1
    return Ragged.concatenate(list(map(copy, np.split(rows, cuts))))


def evenly(rows: np.ndarray, most: float) -> np.ndarray:
    """All these rows, or about so many at equal steps."""
    count = math.ceil(min(most, len(rows)))
    return rows[np.linspace(0, len(rows) - 1, count).astype(np.int64)]


def count_values(values: np.ndarray, size: int) -> np.ndarray:
    """How often each number below `size` occurs."""
    counts = np.zeros(size, np.int64)
    for piece in pieces(values):
        np.add.at(counts, piece, 1)
    return counts


class RowFile:
    """Rows that grow in scratch files. The first part, which may be empty, sets their type."""

    def __init__(self, folder: Path | None) -> None:
        self._folder, self._offsets = folder, RecordFile(np.dtype(np.int64), folder)
        self._offsets.append(np.zeros(1, np.int64))
        self._values: RecordFile | None = None

    def append(self, rows: Ragged) -> None:
        if self._values is None:
            self._shape = rows.values.shape[1:]
            self._values = RecordFile(
                np.dtype([("", rows.values.dtype, self._shape)]), self._folder
            )
        self._offsets.append(rows.offsets[1:] + len(self._values))
        for piece in pieces(rows.values):
            self._values.append(piece.ravel())

    def mapped(self) -> Ragged:
        assert self._values is not None, "no part was appended"
        return Ragged(self._values.mapped()["f0"], self._offsets.mapped())


def spill(parts: Iterable[Ragged], folder: Path | None) -> Ragged:
    """Like `Ragged.concatenate`, but in scratch files."""
    file = RowFile(folder)
    for part in parts:
        file.append(part)
    return file.mapped()


def save_in_blocks(
    path: Path,
    kind: storage.Kind | str,
    arrays: Mapping[str, np.ndarray],
    details: Mapping[str, Any] | None = None,
) -> None:
    """Write the same bytes as `storage.save`."""
    with storage.new_folder(path, kind, details) as draft:
        for name, array in arrays.items():
            with (draft / f"{name}.npy").open("wb") as file:
                header = header_data_from_array_1_0(array) | {"fortran_order": False}
                write_array_header_1_0(file, header)
                file.writelines(piece.tobytes() for piece in pieces(array))
