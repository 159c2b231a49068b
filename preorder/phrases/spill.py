"""Records kept in nameless scratch files, which vanish however the process ends."""

from pathlib import Path
from typing import NamedTuple

import numpy as np

from preorder.core.scratch import RecordFile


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
