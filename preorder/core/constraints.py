"""What a sentence's words keep to, in any order that a preorderer or the decoder gives them."""

from collections.abc import Iterable, Mapping, Sequence
from itertools import pairwise
from typing import NamedTuple

from preorder.core.ragged import Ragged


class Constraints(NamedTuple):
    spans: Sequence[range] = ()
    """Each is translated by itself, and stays in one piece. Distinct, nested, outer ones first."""
    ordered: Sequence[int] = ()
    """Words that keep their order, rising."""
    forced: Mapping[int, Sequence[str]] = {}
    """Words with their only translations; an empty one is a copy."""

    def allows(self, order: Sequence[int]) -> bool:
        ranks = {position: rank for rank, position in enumerate(order)}
        extents = ([ranks[position] for position in span] for span in self.spans)
        return all(max(each) - min(each) < len(each) for each in extents) and all(
            ranks[first] < ranks[second] for first, second in pairwise(self.ordered)
        )

    def nearest(self, order: Sequence[int]) -> list[int]:
        """An allowed order that keeps much of this one."""
        if self.allows(order):
            return list(order)
        ranks = {position: rank for rank, position in enumerate(order)}
        return self._arranged(range(len(order)), ranks)

    def _arranged(self, part: range, ranks: Mapping[int, int]) -> list[int]:
        """Each span moves as one, to where its middle word was."""
        children, place = [], part.start
        while place < part.stop:
            inner = (s for s in self.spans if s.start == place and len(s) < len(part))
            children.append(next(inner, range(place, place + 1)))
            place = children[-1].stop
        children.sort(
            key=lambda child: sorted(map(ranks.__getitem__, child))[(len(child) - 1) // 2]
        )
        fixed = {child for child in children if any(at in child for at in self.ordered)}
        while inverted := _first_inversion(children, fixed):
            _uncross(children, *inverted)
        return [
            position
            for child in children
            for position in (child if len(child) == 1 else self._arranged(child, ranks))
        ]


def take_constraints(
    by_row: Mapping[int, Constraints], rows: Iterable[int]
) -> dict[int, Constraints]:
    return {new: by_row[old] for new, old in enumerate(rows if by_row else ()) if old in by_row}


def constrain(orders: Ragged, by_row: Mapping[int, Constraints]) -> None:
    """Change each row into its nearest allowed order."""
    for row, constraints in by_row.items():
        orders.row(row)[:] = constraints.nearest(orders.row(row).tolist())


def _first_inversion(items: list[range], fixed: set[range]) -> tuple[int, int] | None:
    places = (place for place, item in enumerate(items) if item in fixed)
    return next(((a, b) for a, b in pairwise(places) if items[a].start > items[b].start), None)


def _uncross(items: list[range], first: int, last: int) -> None:
    """Exchange two items, each with the words around it: `[%d hosts to] [%s]` for `%s to %d hosts`.

    The stretch from one to the other is parted at the source position that moves the fewest words.
    """
    cuts = range(items[last].stop, items[first].start + 1)
    while first and items[first - 1].stop == items[first].start > cuts.start:
        first -= 1
    while last + 1 < len(items) and items[last].stop == items[last + 1].start < cuts[-1]:
        last += 1
    stretch = items[first : last + 1]

    def moves(cut: int) -> int:
        later = total = 0
        for item in stretch:
            later += item.start >= cut
            total += later * (item.start < cut)
        return total

    cut = min(cuts, key=moves)
    items[first : last + 1] = sorted(stretch, key=lambda item: item.start >= cut)
