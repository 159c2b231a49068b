"""Merging two directions into one set of links (Koehn et al. 2005), exactly as atools does."""

from pathlib import Path
from typing import NamedTuple

import numpy as np

from preorder.align.directions import UNALIGNED, Directions
from preorder.align.settings import MAX_TOKENS, Heuristic
from preorder.core.blocks import fetch, spill
from preorder.core.compiled import hot, inline
from preorder.core.links import SOURCE, TARGET, to_original
from preorder.core.parallel import chunks, map_in_order
from preorder.core.ragged import Ragged

_PAIRS_PER_CHUNK = 10_000
_FORWARD, _REVERSE, _BOTH = 1, 2, 3  # bits: which directions propose a link
_NEVER = 3


class _Steps(NamedTuple):
    grow: bool  # whether to add links next to kept ones
    final: int  # then add any link with at least this many unaligned words


_STEPS: dict[Heuristic, _Steps] = {
    "intersect": _Steps(grow=False, final=_NEVER),
    "union": _Steps(grow=False, final=0),
    "grow-diag": _Steps(grow=True, final=_NEVER),
    "grow-diag-final": _Steps(grow=True, final=1),
    "grow-diag-final-and": _Steps(grow=True, final=2),
}


class _Kept(NamedTuple):
    """One pair's links so far."""

    grid: np.ndarray  # with an empty border, so indexed by positions plus one
    aligned: np.ndarray  # by side and position


def symmetrize(
    directions: Directions,
    heuristic: Heuristic,
    orders: Ragged | None = None,
    threads: int = 1,
    scratch: Path | None = None,
) -> Ragged:
    """Merge the links, then undo the `orders` that the source sentences were aligned in."""

    def merge(rows: range) -> Ragged:
        union, votes = _union(directions.take(rows))
        keep = votes == _BOTH
        kept = _Kept(np.zeros((MAX_TOKENS + 2,) * 2, bool), np.zeros((2, MAX_TOKENS), bool))
        _extend(union, votes, keep, _STEPS[heuristic], kept)
        links = Ragged(union.values[keep], np.append(0, np.cumsum(keep))[union.offsets])
        return links if orders is None else to_original(links, fetch(orders, rows))

    parts = chunks(directions.forward.row_count, _PAIRS_PER_CHUNK) or [range(0)]
    return spill(map_in_order(merge, parts, threads), scratch)


def _union(directions: Directions) -> tuple[Ragged, np.ndarray]:
    """All links, sorted, and the directions that propose each."""
    forward, reverse = directions

    def keys(side: Ragged, sources: np.ndarray, targets: np.ndarray) -> np.ndarray:
        rows = np.repeat(np.arange(side.row_count), side.lengths)
        return ((rows << 8 | sources) << 8 | targets)[side.values != UNALIGNED] << 2

    proposals = [
        keys(forward, forward.values, forward.positions().values) | _FORWARD,
        keys(reverse, reverse.positions().values, reverse.values) | _REVERSE,
    ]
    links, voters = np.divmod(np.sort(np.concatenate(proposals)), 4)
    firsts = np.flatnonzero(np.diff(links, prepend=-1))
    links, votes = links[firsts], np.add.reduceat(voters, firsts)
    positions = np.column_stack([links >> 8 & 0xFF, links & 0xFF]).astype(np.int16)
    lengths = np.bincount(links >> 16, minlength=forward.row_count)
    return Ragged.from_lengths(positions, lengths), votes


@hot
def _extend(union: Ragged, votes: np.ndarray, keep: np.ndarray, steps: _Steps, kept: _Kept) -> None:
    """Mark in `keep`, which starts as the intersection, the links that the steps add."""
    links = union.values
    for row in range(len(union.offsets) - 1):
        candidates = range(union.offsets[row], union.offsets[row + 1])
        for link in candidates:
            if keep[link]:
                _mark(kept, links[link], True)
        growing = steps.grow
        while growing:
            growing = False
            for link in candidates:
                if _unaligned_words(kept, links[link]) and _has_neighbour(kept, links[link]):
                    keep[link] = growing = True
                    _mark(kept, links[link], True)
        for direction in (_FORWARD, _REVERSE):
            for link in candidates:
                if votes[link] == direction and _unaligned_words(kept, links[link]) >= steps.final:
                    keep[link] = True
                    _mark(kept, links[link], True)
        for link in candidates:
            _mark(kept, links[link], False)


@inline
def _mark(kept: _Kept, link: np.ndarray, present: bool) -> None:
    kept.grid[link[SOURCE] + 1, link[TARGET] + 1] = present
    kept.aligned[SOURCE, link[SOURCE]] = kept.aligned[TARGET, link[TARGET]] = present


@inline
def _unaligned_words(kept: _Kept, link: np.ndarray) -> int:
    return 2 - kept.aligned[SOURCE, link[SOURCE]] - kept.aligned[TARGET, link[TARGET]]


@inline
def _has_neighbour(kept: _Kept, link: np.ndarray) -> bool:
    for source in range(link[SOURCE], link[SOURCE] + 3):
        for target in range(link[TARGET], link[TARGET] + 3):
            if kept.grid[source, target]:
                return True
    return False
