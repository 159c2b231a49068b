"""What a rule would do to the crossings of aligned trees in their present order."""

from typing import NamedTuple

import numpy as np

from preorder.core.compiled import hot, inline
from preorder.reorder.rules.matching import Forest, candidate_nodes, next_match


class Stakes(NamedTuple):
    """The crossings saved by swapping each pair of siblings, from their original order."""

    gains: np.ndarray  # int32, in the order of `Siblings.pairs`
    first_pairs: np.ndarray  # for each child, the first pair in which it is on the left


@inline
def swap_gain(forest: Forest, stakes: Stakes, left: int, right: int) -> int:
    """The crossings saved by inverting the children that now stand at two places."""
    first, second = forest.children[left].origin, forest.children[right].origin
    gain = stakes.gains[stakes.first_pairs[min(first, second)] + abs(second - first) - 1]
    return gain if first < second else -gain


def measure(forest: Forest, stakes: Stakes, rule: np.record) -> tuple[int, int, int]:
    """The crossings that a rule would save, and the sentences that it would help and hurt."""
    return _measure(forest, stakes, rule, candidate_nodes(forest, rule))


@hot
def _measure(
    forest: Forest, stakes: Stakes, rule: np.record, candidates: np.ndarray
) -> tuple[int, int, int]:
    saved = helped = hurt = in_sentence = 0
    sentence = -1
    for candidate in candidates:
        node = forest.nodes[candidate]
        if node.sentence != sentence:
            helped, hurt = helped + (in_sentence > 0), hurt + (in_sentence < 0)
            sentence, in_sentence = node.sentence, 0
        window = next_match(forest, rule, node, node.start)
        while window >= 0:
            gain = _window_gain(forest, stakes, rule, window)
            saved, in_sentence = saved + gain, in_sentence + gain
            window = next_match(forest, rule, node, window + rule.width)
    return saved, helped + (in_sentence > 0), hurt + (in_sentence < 0)


@inline
def _window_gain(forest: Forest, stakes: Stakes, rule: np.record, window: int) -> int:
    gain = 0
    for earlier in range(rule.width):
        for later in range(earlier + 1, rule.width):
            left, right = rule.permutation[later], rule.permutation[earlier]
            if left < right:
                gain += swap_gain(forest, stakes, window + left, window + right)
    return gain
