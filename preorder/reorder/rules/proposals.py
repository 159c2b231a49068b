"""Proposing rules from a sample of trees.

A template is a window's width and the traits to ask about. The windows that agree on those traits
make a group, and a group proposes the permutation that would save it the most crossings.
"""

from itertools import combinations, permutations
from typing import NamedTuple

import numpy as np

from preorder.core.compiled import hot, kernel
from preorder.core.key_table import claim_slots, empty_table, scramble
from preorder.core.parallel import map_in_order
from preorder.reorder.rules.matching import (
    FIRST_CHILD,
    MAX_WIDTH,
    NODE,
    PARENT,
    RULE,
    TRAIT_BITS,
    TRAIT_MASK,
    Forest,
)
from preorder.reorder.rules.scoring import Stakes, swap_gain
from preorder.reorder.settings import RulesSettings

# How often templates ask about the tag, the treebank's tag and the label, at each place.
_TRAIT_ODDS = np.array([[0.3, 0.3, 0.3], [1, 1, 1], *[[1, 1, 4]] * MAX_WIDTH])
_EFFECT = np.dtype([(name, "i8") for name in ("order", "saved", "helped", "hurt")])


class _Windows(NamedTuple):
    """The windows of one width in which any crossing is at stake."""

    traits: np.ndarray  # [window, place]
    gains: np.ndarray  # [window, pair of its children]
    orders: np.ndarray  # [order, child]: every permutation, starting with the one that moves none
    inverted: np.ndarray  # [order, pair]: 1 or 0


def propose(
    forest: Forest,
    stakes: Stakes,
    settings: RulesSettings,
    random: np.random.Generator,
    threads: int,
) -> np.ndarray:
    """Rules with estimates of their effect on the forest, the most promising first."""
    windows = {width: _windows(forest, stakes, width) for width in range(2, settings.window + 1)}
    templates = dict.fromkeys(_draw_template(settings, random) for _ in range(settings.templates))

    def from_template(template: tuple[int, ...]) -> np.ndarray:
        rules = _group_rules(windows[len(template) - FIRST_CHILD], np.array(template))
        return rules[rules["helped"] >= settings.help_ratio * rules["hurt"]]

    rules = np.concatenate(list(map_in_order(from_template, templates, threads)))
    conditions = np.bitwise_count(rules["masks"]).sum(axis=1)
    # By savings alone, broad rules that gain by chance would crowd out the reliable ones.
    reliability = (rules["helped"] - rules["hurt"]) / (rules["helped"] + rules["hurt"])
    return rules[np.lexsort((conditions, -rules["saved"] * reliability))]


def _draw_template(settings: RulesSettings, random: np.random.Generator) -> tuple[int, ...]:
    """A mask of traits for the parent, the node and each child of the window."""
    odds = _TRAIT_ODDS[: FIRST_CHILD + random.integers(2, settings.window + 1)]
    masks = [0] * len(odds)
    conditions = random.integers(1, settings.conditions + 1)
    for choice in random.choice(odds.size, conditions, p=odds.ravel() / odds.sum()):
        place, trait = divmod(int(choice), odds.shape[1])
        masks[place] |= TRAIT_MASK << trait * TRAIT_BITS
    return tuple(masks)


def _windows(forest: Forest, stakes: Stakes, width: int) -> _Windows:
    orders = np.array(list(permutations(range(width))))
    places, pairs = np.argsort(orders), list(combinations(range(width), 2))
    inverted = np.column_stack([places[:, left] > places[:, right] for left, right in pairs])
    count = np.maximum(forest.nodes["stop"] - forest.nodes["start"] - width + 1, 0).sum()
    traits = np.empty((count, FIRST_CHILD + width), np.int64)
    gains = np.empty((count, len(pairs)), np.int64)
    _read_windows(forest, stakes, traits, gains)
    at_stake = gains.any(axis=1)
    return _Windows(traits[at_stake], gains[at_stake], orders, inverted.astype(np.int64))


@hot
def _read_windows(forest: Forest, stakes: Stakes, traits: np.ndarray, gains: np.ndarray) -> None:
    row, width = 0, traits.shape[1] - FIRST_CHILD
    for node in forest.nodes:
        for window in range(node.start, node.stop - width + 1):
            traits[row, PARENT], traits[row, NODE] = node.parent_traits, node.traits
            pair = 0
            for left in range(width):
                traits[row, FIRST_CHILD + left] = forest.children[window + left].traits
                for right in range(left + 1, width):
                    gains[row, pair] = swap_gain(forest, stakes, window + left, window + right)
                    pair += 1
            row += 1


def _group_rules(windows: _Windows, masks: np.ndarray) -> np.ndarray:
    """The rule of each group that has one. It counts windows helped and hurt, not sentences."""
    groups, examples = _group(windows.traits, masks, empty_table(len(windows.traits)))
    effects = _best_effects(windows, groups, len(examples))
    asks_missing_parent = (masks[PARENT] != 0) & (windows.traits[examples, PARENT] == 0)
    chosen = (effects["helped"] >= 2) & ~asks_missing_parent
    width = len(masks) - FIRST_CHILD
    rules = np.zeros(chosen.sum(), RULE)
    rules["masks"][:, : len(masks)] = masks
    rules["traits"][:, : len(masks)] = windows.traits[examples[chosen]] & masks
    rules["width"] = width
    rules["permutation"][:, :width] = windows.orders[effects["order"][chosen]]
    for field in ("saved", "helped", "hurt"):
        rules[field] = effects[field][chosen]
    return rules


@kernel
def _group(
    traits: np.ndarray, masks: np.ndarray, table: np.ndarray
) -> tuple[np.ndarray, np.ndarray]:
    """Each window's group, and each group's first window."""
    keys = np.zeros(len(traits), np.int64)
    for window in range(len(traits)):
        for place in range(len(masks)):
            keys[window] = scramble(keys[window] ^ traits[window, place] & masks[place])
    groups, examples = claim_slots(table, keys), np.empty(len(traits), np.int64)
    numbers, count = np.zeros(len(table), np.int32), 0  # of each slot's group, from 1
    for window, slot in enumerate(groups):
        if numbers[slot] == 0:
            examples[count], numbers[slot], count = window, count + 1, count + 1
        groups[window] = numbers[slot] - 1
    return groups, examples[:count]


@kernel
def _best_effects(windows: _Windows, groups: np.ndarray, count: int) -> np.ndarray:
    pairs = windows.gains.shape[1]
    totals, effects = np.zeros((count, pairs), np.int64), np.zeros(count, _EFFECT)
    for window, group in enumerate(groups):
        for pair in range(pairs):
            totals[group, pair] += windows.gains[window, pair]
    for group, effect in enumerate(effects):
        for order in range(1, len(windows.orders)):
            saved = 0
            for pair in range(pairs):
                saved += totals[group, pair] * windows.inverted[order, pair]
            if saved > effect["saved"]:
                effect["order"], effect["saved"] = order, saved
    for window, group in enumerate(groups):
        effect, saved = effects[group], 0
        for pair in range(pairs):
            saved += windows.gains[window, pair] * windows.inverted[effect["order"], pair]
        effect["helped"] += saved > 0
        effect["hurt"] += saved < 0
    return effects
