"""The forward-backward algorithm of an alignment HMM, at a fixed cost for each pair of words.

A step either emits from the null word and keeps its position, or jumps and emits from the word it
lands on. A jump is of one of the `NEAR` distances up to `REACH`, each with its own probability, or
is `FAR`, to any position alike. The path starts before the first word and ends after the last.
Probability that jumps out of the sentence is lost, not shared out again.
"""

from functools import partial
from typing import NamedTuple

import numpy as np

from preorder.align.settings import MAX_TOKENS
from preorder.core.compiled import hot, inline

REACH = 7
NEAR = 2 * REACH + 1  # outcome `REACH + d` is a jump by d
FAR = NEAR
OUTCOMES = NEAR + 1

START_CONTEXT = 0  # of the first jump
FIRST = 1  # the column of a sentence's first word; column 0 is the start

_LANES = 8
_NEGLIGIBLE = 0.005  # a position less likely than this adds no jump counts


class Trellis(NamedTuple):
    """Float32 space for one pair at a time. A grid has a row a step and a column a state."""

    jumps: np.ndarray  # input: probabilities by context and outcome
    jump_counts: np.ndarray  # output, summed over pairs
    contexts: np.ndarray  # input: the context of each step's jump
    emissions: np.ndarray  # input grid
    null_emissions: np.ndarray  # input for each step, times the null word's prior
    posteriors: np.ndarray  # output grid; until then, the forward probability of each link
    forward: np.ndarray  # grid of the probability of each position before the step, summing to 1
    scales: np.ndarray  # for each step, what made the next row of `forward` sum to 1
    backward: np.ndarray  # one row
    margined: np.ndarray  # one row, with REACH zeros on both sides
    by_near_jump: np.ndarray  # one row


def new_trellis(jumps: np.ndarray, jump_counts: np.ndarray) -> Trellis:
    steps, states = MAX_TOKENS + 2, MAX_TOKENS + 2 + _LANES
    zeros = partial(np.zeros, dtype=np.float32)
    return Trellis(
        jumps=jumps,
        jump_counts=jump_counts,
        contexts=np.full(steps, START_CONTEXT, np.uint8),
        emissions=zeros((steps, states)),
        null_emissions=zeros(steps),
        posteriors=zeros((steps, states)),
        forward=zeros((steps, states)),
        scales=zeros(steps),
        backward=zeros(states),
        margined=zeros(states + 2 * REACH),
        by_near_jump=zeros(states),
    )


@hot
def infer(trellis: Trellis, given_length: int, emitted_length: int) -> None:
    """Find each link's posterior, and count the jumps. One last step emits the end state."""
    states, last_step = given_length + 2, emitted_length
    width = (states + _LANES - 1) // _LANES * _LANES  # whole vectors, with no scalar remainder
    for step in range(last_step):
        trellis.emissions[step, 0] = 0
        for state in range(states - 1, width):
            trellis.emissions[step, state] = 0
    trellis.null_emissions[last_step] = 0
    for state in range(width):
        trellis.emissions[last_step, state] = trellis.backward[state] = state == states - 1
        trellis.forward[0, state] = state == 0
    for state in range(REACH):
        trellis.margined[REACH + width + state] = 0
    for step in range(last_step + 1):
        _step_forward(trellis, step, states, width)
    for step in range(last_step, -1, -1):
        _step_backward(trellis, step, states, width)


@inline
def _step_forward(trellis: Trellis, step: int, states: int, width: int) -> None:
    jumps = trellis.jumps[trellis.contexts[step]]
    before, after = trellis.forward[step], trellis.forward[step + 1]
    landed, emissions = trellis.posteriors[step], trellis.emissions[step]
    for state in range(width):
        trellis.margined[REACH + state] = before[state]
    far, null = jumps[FAR] / np.float32(states - 1), trellis.null_emissions[step]
    for state in range(width):
        arriving = far
        for offset in range(NEAR):
            arriving += jumps[NEAR - 1 - offset] * trellis.margined[state + offset]
        landed[state] = arriving * emissions[state]
    scale = trellis.scales[step] = np.float32(1) / (_sum(landed, width) + null)
    for state in range(width):
        after[state] = (landed[state] + null * before[state]) * scale


@inline
def _step_backward(trellis: Trellis, step: int, states: int, width: int) -> None:
    context = trellis.contexts[step]
    jumps, counts = trellis.jumps[context], trellis.jump_counts[context]
    before, backward, scale = trellis.forward[step], trellis.backward, trellis.scales[step]
    posteriors, emissions = trellis.posteriors[step], trellis.emissions[step]
    onward, by_near_jump = trellis.margined, trellis.by_near_jump
    for state in range(width):
        posteriors[state] *= backward[state] * scale
        onward[REACH + state] = emissions[state] * backward[state] * scale
    far = _sum(onward[REACH:], width) * jumps[FAR] / np.float32(states - 1)
    for state in range(width):
        leaving = np.float32(0)
        for outcome in range(NEAR):
            leaving += jumps[outcome] * onward[state + outcome]
        by_near_jump[state] = leaving
    counts[FAR] += far
    for state in range(states):
        if before[state] * by_near_jump[state] > _NEGLIGIBLE:
            for outcome in range(NEAR):
                counts[outcome] += before[state] * jumps[outcome] * onward[state + outcome]
    null = trellis.null_emissions[step] * scale
    for state in range(width):
        backward[state] = by_near_jump[state] + far + null * backward[state]


@inline
def _sum(values: np.ndarray, width: int) -> np.float32:
    """Four at a time, since the compiler may not regroup floating-point additions."""
    total = np.float32(0)
    for index in range(width // 4):
        start = 4 * index
        total += (values[start] + values[start + 1]) + (values[start + 2] + values[start + 3])
    return total
