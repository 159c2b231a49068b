"""Which words a hypothesis has translated, where it may go next, and the future cost of the rest.

Coverage is the first untranslated node and a window of bits from there. The distortion limit keeps
all translated words within the window. At limit 0 the window stays empty and coverage is just a
node, which is how graphs are searched.
"""

from numba.cpython.unsafe.numbers import trailing_zeros

from preorder.core.compiled import inline
from preorder.decode.records import Record, SpanTable


@inline
def legal_starts(table: SpanTable, hypothesis: Record, length: int, limit: int) -> int:
    """Bit b is set if a phrase of this length may start at node `gap + b`.

    As in Moses, the limit bounds the jump to the phrase, and the jump from its end back to the gap.
    """
    furthest = max(0, min(limit - length, limit + hypothesis.stop - hypothesis.gap))
    starts = table.starts[hypothesis.gap, length] & ((2 << furthest) - 1)
    for offset in range(length):
        starts &= ~(hypothesis.window >> offset)
    return starts


@inline
def cover(hypothesis: Record, span: Record) -> tuple[int, int]:
    """The gap and the window once the span is translated too."""
    if span.start != hypothesis.gap:
        bits = ((1 << span.length) - 1) << (span.start - hypothesis.gap)
        return hypothesis.gap, hypothesis.window | bits
    window = hypothesis.window >> span.length
    joined = trailing_zeros(~window)
    return span.stop + joined, window >> joined


@inline
def distortion(hypothesis: Record, span: Record) -> int:
    """The feature's value: minus the words jumped."""
    return -abs(span.start - hypothesis.stop)


@inline
def is_covered(gap: int, window: int, node: int) -> bool:
    return node < gap or (window >> (node - gap)) & 1 == 1


@inline
def future_cost(table: SpanTable, gap: int, window: int) -> float:
    cost = 0.0
    while window:
        hole = trailing_zeros(window)
        cost += table.hole_cost[gap, hole]
        filled = trailing_zeros(~(window >> hole))
        gap, window = gap + hole + filled, window >> (hole + filled)
    return cost + table.tail_cost[gap]
