"""Records kept in nameless scratch files, which vanish however the process ends."""

import os
import tempfile
import weakref
from collections.abc import Iterable
from pathlib import Path
from typing import NamedTuple

import numpy as np


class RecordFile:
    """An array that grows on disk. Threads may read it together once it is written."""

    def __init__(self, dtype: np.dtype, folder: Path | None) -> None:
        self._dtype = dtype
        self._file = tempfile.TemporaryFile(dir=folder)  # noqa: SIM115
        weakref.finalize(self, self._file.close)

    def __len__(self) -> int:
        return self._file.tell() // self._dtype.itemsize

    def append(self, records: np.ndarray) -> None:
        self._file.write(records.view(np.uint8).data)
        self._file.flush()

    def read(self, ranges: Iterable[tuple[int, int]]) -> np.ndarray:
        size, file = self._dtype.itemsize, self._file.fileno()
        parts = [os.pread(file, (stop - start) * size, start * size) for start, stop in ranges]
        return np.frombuffer(bytearray().join(parts), self._dtype)

    def mapped(self) -> np.ndarray:
        """All the records, memory-mapped. The array outlives this object."""
        if not len(self):
            return np.empty(0, self._dtype)  # an empty file cannot be mapped
        return np.asarray(np.memmap(self._file, self._dtype, "r+"))


class Dealt(NamedTuple):
    """Records in the order of their partitions."""

    records: np.ndarray
    sizes: np.ndarray


class Partitions:
    """Records dealt into partitions on disk, each to be read back in the order of arrival."""

    def __init__(self, dtype: np.dtype, count: int, folder: Path | None) -> None:
        self.count = count
        self._file = RecordFile(dtype, folder)
        self._bounds: list[np.ndarray] = []

    def deal(self, records: np.ndarray, partitions: np.ndarray) -> Dealt:
        """Prepare records for `append`. Any thread may call this."""
        partitions = partitions.astype(np.min_scalar_type(self.count))  # small keys sort by radix
        order = np.argsort(partitions, kind="stable")
        return Dealt(records.take(order), np.bincount(partitions, minlength=self.count))

    def append(self, dealt: Dealt) -> None:
        self._bounds.append(np.cumsum(np.append(len(self._file), dealt.sizes)))
        self._file.append(dealt.records)

    def read(self, partition: int) -> np.ndarray:
        return self._file.read((row[partition], row[partition + 1]) for row in self._bounds)
