"""The best order of each node's children, by depth-first branch and bound (Jehl et al. 2014).

A permutation earns the gain of every pair that it inverts. For a swap probability p the gain is
log p - log(1 - p). The search minimizes regret, which is what a permutation loses against giving
each pair its better direction. Pairs not yet placed can be assumed to lose nothing: the bound.
"""

import numpy as np

from preorder.core.compiled import inline, kernel, subroutine
from preorder.core.ragged import Ragged
from preorder.reorder.siblings import Siblings

# Children placed before the search of a very wide node settles for the best order so far.
MAX_STEPS = 5000


@kernel
def best_orders(siblings: Siblings, gains: np.ndarray) -> Ragged:
    """The sentences' orders, given a float32 gain for each of `siblings.pairs`."""
    shifts = np.zeros(siblings.offsets[-1], np.int32)
    pair = 0
    for node in siblings.nodes:
        children = siblings.children[node.first_child : node.stop_child]
        regret = np.zeros((len(children), len(children)))
        swaps = False
        for left in range(len(children)):
            for right in range(left + 1, len(children)):
                regret[left, right], regret[right, left] = max(gains[pair], 0), max(-gains[pair], 0)
                swaps, pair = swaps or gains[pair] > 0, pair + 1
        if swaps:
            _shift_words(children, best_permutation(regret, MAX_STEPS), shifts)

    orders = np.empty(len(shifts), np.int32)
    for sentence in range(len(siblings.offsets) - 1):
        offset = siblings.offsets[sentence]
        for token in range(offset, siblings.offsets[sentence + 1]):
            orders[token + shifts[token]] = token - offset
    return Ragged(orders, siblings.offsets)


@subroutine
def _shift_words(children: np.ndarray, permutation: np.ndarray, shifts: np.ndarray) -> None:
    place = children[0].start
    for index in permutation:
        child = children[index]
        for token in range(child.start, child.stop):
            shifts[token] += place - child.start
        place += child.stop - child.start


@kernel
def best_permutation(regret: np.ndarray, max_steps: int) -> np.ndarray:
    """`regret[i, j]` is the cost of putting `i` anywhere before `j`. Ties keep the given order."""
    count = len(regret)
    best = np.arange(count)
    best_cost = _improve_by_moves(regret, best)

    # costs[depth, child] is what placing the child next adds: infinite once placed.
    costs, spent = np.zeros((count + 1, count)), np.zeros(count + 1)
    tried = np.zeros((count + 1, count), np.bool_)
    placed = np.empty(count, np.int64)
    for child in range(count):
        for other in range(count):
            costs[0, child] += regret[child, other]

    depth = 0
    while depth >= 0 and max_steps > 0:
        child = _cheapest_untried(costs[depth], tried[depth], best_cost - spent[depth] - 1e-9)
        if child < 0:
            depth -= 1
            continue
        tried[depth, child] = True
        if depth > 0 and regret[placed[depth - 1], child] > 0:
            continue  # exchanging these two neighbours would be better
        placed[depth], spent[depth + 1] = child, spent[depth] + costs[depth, child]
        for other in range(count):
            costs[depth + 1, other] = costs[depth, other] - regret[other, child]
            tried[depth + 1, other] = False
        costs[depth + 1, child] = np.inf
        depth, max_steps = depth + 1, max_steps - 1
        if depth == count:
            best, best_cost = placed.copy(), spent[count]
    return best


@inline
def _cheapest_untried(costs: np.ndarray, tried: np.ndarray, bound: float) -> int:
    cheapest = -1
    for child in range(len(costs)):
        if not tried[child] and costs[child] < bound:
            cheapest, bound = child, costs[child]
    return cheapest


@subroutine
def _improve_by_moves(regret: np.ndarray, order: np.ndarray) -> float:
    """Move single children while that helps, for a first bound. Returns the order's regret."""
    improved = True
    while improved:
        improved = False
        for origin in range(len(order)):
            improved |= _move_if_better(regret, order, origin, 1)
            improved |= _move_if_better(regret, order, origin, -1)
    cost = 0.0
    for first in range(len(order)):
        for second in range(first + 1, len(order)):
            cost += regret[order[first], order[second]]
    return cost


@inline
def _move_if_better(regret: np.ndarray, order: np.ndarray, origin: int, way: int) -> bool:
    child, saving, best_saving, destination = order[origin], 0.0, 1e-9, origin
    for place in range(origin + way, len(order) if way > 0 else -1, way):
        saving += way * (regret[child, order[place]] - regret[order[place], child])
        if saving > best_saving:
            best_saving, destination = saving, place
    for place in range(origin, destination, way):
        order[place] = order[place + way]
    order[destination] = child
    return destination != origin
