"""The memory and time that a job asks for, which grow with its inputs and on each retry."""

from collections.abc import Iterable, Mapping
from pathlib import Path
from typing import Any

import psutil

from preorder.core.files import COMPRESSIONS

_COMPRESSION_RATIO = 4
_BYTES_PER_WORD = 4  # of a stored text


def megabytes(paths: Iterable[str]) -> float:
    """The size of the files and folders that exist so far, as if uncompressed."""
    files = (file for path in map(Path, paths) for file in (path, *path.rglob("*")))
    return sum(
        file.stat().st_size * (_COMPRESSION_RATIO if file.suffix in COMPRESSIONS else 1) / 1e6
        for file in files
        if file.is_file()
    )


def scaled(base: float, per_megabyte: float, paths: Iterable[str], attempt: int) -> int:
    return round((base + per_megabyte * megabytes(paths)) * 2 ** (attempt - 1))


def block_words(options: Mapping[str, Any]) -> float:
    """How many words of a side a job with these options holds at once."""
    larger = max(megabytes([options[side]]) for side in ("source", "target"))
    return min(options["block_words"], 1e6 * larger / _BYTES_PER_WORD / options.get("shards", 1))


def machine_megabytes() -> int:
    """What jobs may take of this machine's memory, leaving some to the system."""
    return int(0.9 * psutil.virtual_memory().total / 1e6)
