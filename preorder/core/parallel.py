"""Threads whose number never shows in a result: work is cut by size and gathered in order."""

import os
from collections import deque
from collections.abc import Callable, Iterable, Iterator, Sized
from concurrent.futures import Future, ThreadPoolExecutor

from preorder.core.errors import PreorderError


def usable_threads(wanted: int | None = None) -> int:
    """Cap a thread count at the CPUs that this process really has; None asks for them all."""
    present = len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count()
    return max(1, min(wanted or present or 1, present or 1))


def chunks(count: int, size: int) -> list[range]:
    """Cut `range(count)` into pieces of `size`, which must never depend on the thread count."""
    return [range(start, min(start + size, count)) for start in range(0, count, size)]


def shard_rows(count: int, shard: int, shards: int) -> range:
    """One of some equal parts of `range(count)`."""
    if not 0 <= shard < shards:
        raise PreorderError(f"there is no shard {shard} of {shards}: shards count from 0")
    if count < shards and shards > 1:
        raise PreorderError(f"{count} sentences cannot be cut into {shards} parts: lower `shards`")
    return range(count * shard // shards, count * (shard + 1) // shards)


def map_in_order[Item, Result](
    work: Callable[[Item], Result], items: Iterable[Item], threads: int
) -> Iterator[Result]:
    """Yield `work(item)` for each item in order, holding only a few results at a time."""
    if threads == 1 or (isinstance(items, Sized) and len(items) < 2):
        yield from map(work, items)
        return
    with ThreadPoolExecutor(threads) as pool:
        running: deque[Future[Result]] = deque()
        for item in items:
            running.append(pool.submit(work, item))
            if len(running) > 4 * threads:
                yield running.popleft().result()
        while running:
            yield running.popleft().result()
