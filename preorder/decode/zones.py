"""Keeping to each sentence's constraints, in the choice of phrases and in their order.

A zone is a span of the source that is translated by itself. No phrase crosses its edge, and once
the search has entered it, it stays until the zone is done. Every path of the input graph already
reads each zone in one piece, and the ordered words in their order.
"""

from typing import NamedTuple

import numpy as np

from preorder.core.compiled import inline
from preorder.core.constraints import Constraints
from preorder.core.graphs import Graphs
from preorder.core.ragged import Ragged
from preorder.decode.coverage import is_covered
from preorder.decode.records import ARC_LIMIT, NONE, ZONE, Record, SpanTable


class Zones(NamedTuple):
    """Both are empty if no sentence has constraints."""

    arcs: np.ndarray = np.empty(0, ARC_LIMIT)
    zones: np.ndarray = np.empty(0, ZONE)

    @staticmethod
    def of(graphs: Graphs) -> Zones:
        if not graphs.constraints:
            return Zones()
        arcs = np.zeros(len(graphs.arcs.values), ARC_LIMIT)
        arcs["zone"] = arcs["after"] = NONE
        zones: list[tuple[int, int, int]] = []
        for row, constraints in graphs.constraints.items():
            own = graphs.arcs.row(row)
            graphs.arcs.with_values(arcs).row(row)[:] = _of_words(own, constraints, zones)[
                own["position"]
            ]
        return Zones(arcs, np.array(zones, ZONE))

    def admit(self, paths: Ragged, are_forced: bool) -> np.ndarray:
        """The rows of the paths that may be phrases."""
        limits, starts = self.arcs[paths.values], paths.offsets[:-1]
        zones = limits["zone"]
        inside = np.minimum.reduceat(zones, starts) == np.maximum.reduceat(zones, starts)
        few_ordered = np.add.reduceat(limits["is_ordered"], starts, dtype=np.int32) < 2
        return np.flatnonzero(inside & few_ordered & (limits["is_forced"][starts] == are_forced))


def _of_words(
    arcs: np.ndarray, constraints: Constraints, zones: list[tuple[int, int, int]]
) -> np.ndarray:
    """A record for each position. Its nodes hold only in a chain, where alone the search jumps."""
    words = np.zeros(arcs["position"].max() + 1, ARC_LIMIT)
    nodes, ordered = np.empty(len(words), np.int32), list(constraints.ordered)
    nodes[arcs["position"]] = arcs["tail"]
    words["zone"] = words["after"] = NONE
    words["is_ordered"][ordered] = words["is_forced"][list(constraints.forced)] = True
    for span in (*constraints.spans, *(range(at, at + 1) for at in constraints.forced)):
        own, first = words[span.start : span.stop], int(nodes[span.start : span.stop].min())
        zones.append((first, first + len(span), own["zone"][0]))
        own["zone"] = len(zones) - 1
        if own["is_ordered"].any() and (earlier := [at for at in ordered if at < span.start]):
            own["after"] = nodes[earlier[-1]]
    words["after"][ordered[1:]] = nodes[ordered[:-1]]
    return words


@inline
def may_follow(table: SpanTable, hypothesis: Record, span: Record, limit: int) -> bool:
    """Whether the span keeps to the constraints, and leaves a way to finish within the limit."""
    matched, gap, window = table.matched, hypothesis.gap, hypothesis.window
    for step in range(span.first_step, span.first_step + span.length):
        after = matched.arc_limits[matched.paths.values[step]].after
        if after != NONE and not (after - gap < 64 and is_covered(gap, window, after)):
            return False
    zone = _zone(table, span)
    while zone != NONE:
        entered = matched.zones[zone]
        if entered.start > gap and entered.stop - gap > limit:
            return False
        zone = entered.parent
    zone = NONE if hypothesis.option == NONE else _zone(table, table.spans[hypothesis.span])
    while zone != NONE and _is_done(matched.zones[zone], gap, window):
        zone = matched.zones[zone].parent
    return zone == NONE or matched.zones[zone].start <= span.start < matched.zones[zone].stop


@inline
def _zone(table: SpanTable, span: Record) -> int:
    return table.matched.arc_limits[table.matched.paths.values[span.first_step]].zone


@inline
def _is_done(zone: Record, gap: int, window: int) -> bool:
    if zone.stop <= gap or zone.start <= gap:
        return zone.stop <= gap
    wanted = (1 << (zone.stop - zone.start)) - 1
    return (window >> (zone.start - gap)) & wanted == wanted
