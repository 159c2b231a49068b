"""Word links for a few new pairs, which are too few to train an aligner on.

Every source word has an affinity for every target word of its pair. It comes from the model's own
translations, from spelling and from the other new pairs, and grows beside a likely link. Words that
all that leaves unexplained, as new terms are, pair up with each other by position.
"""

from typing import NamedTuple

import numpy as np

from preorder.core.links import TARGET
from preorder.core.ragged import Ragged
from preorder.core.text import Text
from preorder.corpus.spacing import without_joiner
from preorder.messages.masks import is_mask

_ROUNDS = 4
_UNLINKED = 0.002  # the affinity of having no link
_NOVEL = 0.04  # of two unexplained words that are both rare
_NEIGHBOURLY = 3.0  # how much a sure link next to it raises an affinity
_SLOPE = 2.0  # nats that an affinity loses from the diagonal to the far corner
_THRESHOLD = 0.45  # of a link's mean posterior
_STEM = 5  # letters that make two words cognates


class Knowledge(NamedTuple):
    """What the model knows of the new pairs' words, by their ids in the new texts."""

    sources: np.ndarray
    targets: np.ndarray
    affinities: np.ndarray  # from 0 to 1
    source_rarity: np.ndarray  # from 0, for the commonest words, to 1
    target_rarity: np.ndarray


class _Grid(NamedTuple):
    """A cell for every two tokens of a pair, row by row."""

    sources: np.ndarray  # indices into the texts' values
    targets: np.ndarray
    places: np.ndarray  # the same within their sentences
    sizes: np.ndarray  # of those

    @staticmethod
    def of(source: Ragged, target: Ragged) -> _Grid:
        areas = source.lengths * target.lengths
        cells = Ragged.from_lengths(np.arange(len(areas)).repeat(areas), areas)
        rows, sizes = cells.values, np.stack([source.lengths, target.lengths])[:, cells.values]
        places = np.stack(np.divmod(cells.positions().values, sizes[TARGET]))
        return _Grid(
            source.offsets[rows] + places[0], target.offsets[rows] + places[1], places, sizes
        )

    def beside(self, values: np.ndarray, down: int, right: int) -> np.ndarray:
        moved = self.places + np.array([[down], [right]])
        is_inside = ((moved >= 0) & (moved < self.sizes)).all(axis=0)
        others = np.arange(len(values)) + down * self.sizes[TARGET] + right
        return values.take(others, mode="clip") * is_inside


def link(source: Text, target: Text, known: Knowledge) -> Ragged:
    """No sentence may be empty."""
    grid = _Grid.of(source.sentences, target.sentences)
    words = source.sentences.values[grid.sources], target.sentences.values[grid.targets]
    keys, kinds = np.unique(words[0].astype(np.int64) << 32 | words[1], return_inverse=True)
    sources, targets = keys >> 32, keys & 0xFFFFFFFF
    prior, may_link = _by_spelling(source, target, sources, targets)
    known_keys = known.sources.astype(np.int64) << 32 | known.targets
    is_met = np.isin(known_keys, keys)
    np.add.at(prior, keys.searchsorted(known_keys[is_met]), known.affinities[is_met])
    rarities = known.source_rarity[words[0]] * known.target_rarity[words[1]]
    counts = np.sqrt(source.word_counts()[words[0]] * target.word_counts()[words[1]])
    shares = (grid.places + 0.5) / grid.sizes
    bias = np.exp(-_SLOPE * np.abs(shares[0] - shares[1])) * may_link[kinds]

    forward, reverse = _posteriors(grid, prior[kinds] * bias)
    for _ in range(_ROUNDS):
        agreed = forward * reverse
        elsewhere = np.bincount(kinds, agreed)[kinds] - agreed
        source_left, target_left = (
            (1 - np.bincount(tokens, agreed)[tokens] + agreed).clip(0) for tokens in grid[:2]
        )
        affinities = (
            prior[kinds] + elsewhere / counts + _NOVEL * rarities * source_left * target_left
        )
        steps = ((-1, -1), (1, 1), (0, -1), (0, 1), (-1, 0), (1, 0), (1, -1), (-1, 1))
        near = sum(
            grid.beside(agreed, *step) * (1 if step[0] == step[1] else 0.3) for step in steps
        )
        forward, reverse = _posteriors(grid, affinities * bias * (1 + _NEIGHBOURLY * near))

    chosen = np.flatnonzero(forward + reverse > 2 * _THRESHOLD)
    offsets = grid.sources[chosen].searchsorted(source.sentences.offsets)
    return Ragged(np.ascontiguousarray(grid.places[:, chosen].T, np.int16), offsets)


def _posteriors(grid: _Grid, affinities: np.ndarray) -> list[np.ndarray]:
    """Each link's share of its source word's affinities, and of its target word's."""
    return [affinities / (np.bincount(x, affinities)[x] + _UNLINKED) for x in grid[:2]]


def _by_spelling(
    source: Text, target: Text, sources: np.ndarray, targets: np.ndarray
) -> tuple[np.ndarray, np.ndarray]:
    """For pairs of words, the affinity of those that start alike, and whether they may link."""
    words = [*source.vocabulary.words, *target.vocabulary.words]
    stems = Text.from_tokens(
        [[x if is_mask(x) else without_joiner(x)[:_STEM].lower() for x in words]]
    )
    ids, masks = stems.sentences.values, np.array(list(map(is_mask, words)))
    targets = targets + len(source.vocabulary)
    are_alike = ids[sources] == ids[targets]
    return are_alike * 0.5, are_alike | ~(masks[sources] | masks[targets])
