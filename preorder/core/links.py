"""Word alignments, and their Pharaoh text form.

Links are a `Ragged` with a row for each sentence pair, whose values are int16 `(source, target)`
positions, sorted and distinct within a row. Stored links use the source's original positions.
"""

import re
from collections.abc import Iterable, Iterator, Sequence
from pathlib import Path

import numpy as np

from preorder.core import storage
from preorder.core.blocks import save_in_blocks
from preorder.core.errors import LineError, PreorderError
from preorder.core.files import read_lines
from preorder.core.parallel import chunks
from preorder.core.ragged import Ragged

SOURCE, TARGET = 0, 1
_ROWS_AT_ONCE = 10_000
_LINK = re.compile(r"([0-9]{1,4})([-?p])([0-9]{1,4})")


def links_from_rows(rows: Iterable[Iterable[Sequence[int]]]) -> Ragged:
    ordered = [sorted({(link[SOURCE], link[TARGET]) for link in row}) for row in rows]
    values = np.array([link for row in ordered for link in row], np.int16).reshape(-1, 2)
    return Ragged.from_lengths(values, np.array([len(row) for row in ordered], np.int64))


def to_reordered(links: Ragged, orders: Ragged) -> Ragged:
    """The same links, for the source sentences once `orders` have been applied."""
    places = np.empty_like(orders.values)
    places[orders.row_starts() + orders.values] = orders.positions().values
    return to_original(links, orders.with_values(places))


def to_original(links: Ragged, orders: Ragged) -> Ragged:
    """Undo `to_reordered`."""
    starts = np.repeat(orders.offsets[:-1], links.lengths)
    sources = orders.values[starts + links.values[:, SOURCE]]
    # Sorted by row, source and target; the rows' offsets never overlap, so they stay in place.
    keys = np.sort((starts + sources) << 16 | links.values[:, TARGET])
    moved = np.column_stack([(keys >> 16) - starts, keys & 0xFFFF])
    return links.with_values(moved.astype(np.int16))


def save_links(path: Path, links: Ragged) -> None:
    save_in_blocks(path, "word alignment", links.to_arrays("links"))


def load_links(path: Path, read_only: bool = False) -> Ragged:
    return Ragged.from_arrays(storage.load(path, "word alignment", read_only).arrays, "links")


def read_pharaoh(
    path: Path, source_lengths: np.ndarray, target_lengths: np.ndarray, possible: bool = False
) -> Ragged:
    """Read `i-j` links for sentences of the given lengths; `i?j` ones too if `possible`."""
    blocks = pharaoh_blocks(path, source_lengths, target_lengths, possible)
    return Ragged.concatenate([links for _, links in blocks])


def pharaoh_blocks(
    path: Path, source_lengths: np.ndarray, target_lengths: np.ndarray, possible: bool = False
) -> Iterator[tuple[range, Ragged]]:
    """The same, some rows at a time."""
    count, last_used, lines = 0, 0, read_lines(path)
    for count, line in enumerate(read_lines(path), 1):
        last_used = count if line.strip() else last_used
    if not last_used <= len(source_lengths) <= count:  # further blank lines do no harm
        raise PreorderError(
            f"{path} has {count:,} lines of links for {len(source_lengths):,} sentence pairs"
        )

    def parse(index: int, line: str) -> Iterator[tuple[int, int]]:
        sources, targets = source_lengths[index], target_lengths[index]
        for field in line.split():
            link = _LINK.fullmatch(field)
            if not link:
                raise LineError(path, index + 1, f"{field!r} is not a link such as 0-2")
            if int(link[1]) >= sources or int(link[3]) >= targets:
                problem = f"{field} lies outside a pair of {sources} and {targets} tokens"
                raise LineError(path, index + 1, f"{problem} (positions count from 0)")
            if possible or link[2] == "-":
                yield int(link[1]), int(link[3])

    for rows in chunks(len(source_lengths), _ROWS_AT_ONCE) or [range(0)]:
        yield rows, links_from_rows(map(parse, rows, lines, strict=False))


def pharaoh_lines(links: Ragged) -> Iterator[str]:
    for rows in chunks(links.row_count, _ROWS_AT_ONCE):
        for row in links.take(rows).to_lists():
            yield " ".join(f"{source}-{target}" for source, target in row)
