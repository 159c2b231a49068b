"""The probability that each step of a translation goes to the slot that it does.

A slot's logit depends on the step's context, which many steps share, and on whether the slot has
been chosen before. So both cases are computed for each context, and a step only adds them up.
"""

from typing import NamedTuple

import numpy as np

from preorder.core.compiled import hot
from preorder.core.ragged import Ragged
from preorder.joint.events import JUMPS, UNLINKED

_TINY = np.float32(1e-30)


class Pointers(NamedTuple):
    """A row for each context."""

    queries: np.ndarray
    by_jump: np.ndarray  # the logit of each kind
    revisit: np.ndarray  # the logit of any slot that has been chosen before
    last: np.ndarray


def slot_scores(
    pointers: Pointers,
    keys: np.ndarray,
    revisits: np.ndarray,
    jumps: np.ndarray,
    events: Ragged,
    contexts: np.ndarray,
) -> np.ndarray:
    """The log probability of each row's slots. `keys` and `revisits` have a row for each slot."""
    logits = np.zeros((len(pointers.last), 2, len(keys)), np.float32)
    pointers = Pointers(*map(np.ascontiguousarray, pointers))
    _fill(pointers, keys.T.copy(), revisits.copy(), jumps, logits)
    logits -= logits.max(axis=(1, 2), keepdims=True)
    scores, seen = np.zeros(events.row_count), np.empty(len(keys), np.uint8)
    _add_up(logits, np.exp(logits), events, contexts, seen, scores)
    return scores


@hot
def _fill(
    pointers: Pointers,
    keys: np.ndarray,
    revisits: np.ndarray,
    jumps: np.ndarray,
    logits: np.ndarray,
) -> None:
    for context in range(len(logits)):
        new, again = logits[context, 0], logits[context, 1]
        for unit in range(len(keys)):
            weight, row = pointers.queries[context, unit], keys[unit]
            for slot in range(len(new)):
                new[slot] += weight * row[slot]
        for slot in range(len(new)):
            jump = jumps[pointers.last[context], slot]
            if jump < JUMPS:
                new[slot] += pointers.by_jump[context, jump]
            again[slot] = new[slot] + pointers.revisit[context] + revisits[slot]


@hot
def _add_up(
    logits: np.ndarray,
    weights: np.ndarray,
    events: Ragged,
    contexts: np.ndarray,
    seen: np.ndarray,
    scores: np.ndarray,
) -> None:
    for row in range(len(scores)):
        for slot in range(len(seen)):
            seen[slot] = 0
        for number in range(events.offsets[row], events.offsets[row + 1]):
            context, chosen, total = contexts[number], events.values[number].slot, _TINY
            own = weights[context]
            for slot in range(len(seen)):
                total += own[seen[slot], slot]
            scores[row] += logits[context, seen[chosen], chosen] - np.log(total)
            seen[chosen] = chosen != UNLINKED
