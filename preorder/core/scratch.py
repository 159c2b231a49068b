"""Arrays in nameless scratch files, which vanish however the process ends.

The system pages them in and out, so they do not count against a job's memory.
"""

import os
import tempfile
import weakref
from collections.abc import Iterable
from pathlib import Path

import numpy as np
from numpy.typing import DTypeLike


def folder_beside(output: Path) -> Path:
    """Where a step keeps its scratch files. The system's own folder may be small, or in memory."""
    output.parent.mkdir(parents=True, exist_ok=True)
    return output.parent


def scratch_array(length: int, dtype: DTypeLike, folder: Path | None) -> np.ndarray:
    """Zeros. The disk's room is claimed now, so that a full one is an error and not a crash."""
    if not length:
        return np.empty(0, dtype)  # an empty file cannot be mapped
    with tempfile.TemporaryFile(dir=folder) as file:
        size, zeros = length * np.dtype(dtype).itemsize, memoryview(bytes(1 << 20))
        file.writelines(zeros[: size - start] for start in range(0, size, len(zeros)))
        file.flush()
        return np.asarray(np.memmap(file, dtype, "r+"))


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
