"""A set of int64 keys of 0 or more, by linear probing. A key's slot indexes what goes with it."""

from pathlib import Path

import numpy as np

from preorder.core.compiled import inline, kernel, subkernel
from preorder.core.scratch import scratch_array

_EMPTY = -1
_GOLDEN_RATIO = np.uint64(0x9E3779B97F4A7C15)


def empty_table(capacity: int, scratch: Path | None = None) -> np.ndarray:
    """A table that `capacity` keys fill to less than half. With `scratch`, it is a file there."""
    size = _size_for(capacity)
    table = scratch_array(size, np.int64, scratch) if scratch else np.empty(size, np.int64)
    table.fill(_EMPTY)
    return table


@inline
def find_slot(table: np.ndarray, key: int) -> int:
    """The key's slot, or the empty one that it would get."""
    slot = scramble(key) >> 31 & len(table) - 1
    while table[slot] != key and table[slot] != _EMPTY:
        slot = slot + 1 & len(table) - 1
    return slot


@subkernel
def with_room(table: np.ndarray, capacity: int) -> np.ndarray:
    """A new table of the same keys, which `capacity` keys fill to less than half."""
    larger = np.empty(_size_for(capacity), np.int64)
    for slot in range(len(larger)):
        larger[slot] = _EMPTY
    for key in table:
        if key != _EMPTY:
            larger[find_slot(larger, key)] = key
    return larger


@inline
def _size_for(capacity: int) -> int:
    """A power of two, so that a mask wraps a slot around."""
    size = 2
    while size <= 2 * capacity:
        size *= 2
    return size


@kernel
def claim_slots(table: np.ndarray, keys: np.ndarray) -> np.ndarray:
    """Add the keys, which may repeat. Returns their slots."""
    slots = np.empty(len(keys), np.int64)
    for index, key in enumerate(keys):
        slots[index] = find_slot(table, key)
        table[slots[index]] = key
    return slots


@inline
def scramble(key: int) -> int:
    """A hash of 63 bits, whose high ones depend on the whole key."""
    return int(np.int64(np.uint64(key ^ key >> 29) * _GOLDEN_RATIO >> np.uint64(1)))
