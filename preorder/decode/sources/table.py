"""A phrase table as a source of options. A match's key is its node in the table's trie."""

from dataclasses import dataclass
from functools import partial

import numpy as np

from preorder.core.compiled import hot, kernel, subroutine
from preorder.core.integers import wide
from preorder.core.ragged import Ragged
from preorder.core.text import Vocabulary
from preorder.decode.features import Feature
from preorder.decode.inputs import Inputs
from preorder.decode.records import ORIENTATION_SCORES, record
from preorder.decode.settings import MAX_DISTORTION_LIMIT
from preorder.decode.sources.interface import Candidates, Matches, add_match
from preorder.phrases.codebook import Spans
from preorder.phrases.faithfulness import NONE, Faithfulness
from preorder.phrases.lookup import (
    NO_NODE,
    ROOT_NODE,
    PhraseArrays,
    child,
    link_slice,
    option_range,
    orientation_score,
    target_slice,
    translation_score,
)
from preorder.phrases.table import PhraseTable

_TRANSLATION_SCORES = 4
TRANSLATION = Feature("translation", (0.2,) * _TRANSLATION_SCORES)
_STEP = record(arc="i8", stop="i8", node="i8")  # of a walk: arcs to try after a node of the trie


@dataclass(frozen=True)
class TableSource:
    table: PhraseTable
    name: str = TRANSLATION.name
    guard: Faithfulness | None = None  # for a table that was built without one

    @property
    def features(self) -> tuple[Feature, ...]:
        return (Feature(self.name, TRANSLATION.start),)

    @property
    def vocabulary(self) -> Vocabulary:
        return self.table.target_vocabulary

    def match(self, inputs: Inputs, translated: np.ndarray) -> Matches:
        words = self.table.source_vocabulary.encode(inputs.words)[inputs.arc_words]
        longest = max(1, min(self.table.max_source_length, MAX_DISTORTION_LIMIT))
        walk = partial(_walk, self.table.arrays, inputs.successors, words, np.empty(longest, _STEP))
        return Matches.collect(walk, 4 * len(words), longest)

    def candidates(self, inputs: Inputs, matches: Matches) -> Candidates:
        assert matches.keys is not None
        found = _candidates(self.table.arrays, matches.keys)
        return self._faithful(self.guard, inputs, matches, found) if self.guard else found

    def _faithful(
        self, guard: Faithfulness, inputs: Inputs, matches: Matches, found: Candidates
    ) -> Candidates:
        """The table has no counts, so any phrase with no number but a year may bring one."""
        words = self.table.source_vocabulary.encode(inputs.words)[inputs.arc_words]
        phrases = matches.paths.with_values(words[matches.paths.values])
        own = guard.rules.source[phrases.values]
        are_numbers = (own["number"] != NONE) & ~own["may_add"]
        attested = ~np.logical_or.reduceat(are_numbers, phrases.offsets[:-1])
        rows = np.arange(phrases.row_count).repeat(np.diff(found.offsets))
        sources, targets = Spans.of_ragged(phrases).take(rows), Spans.of_ragged(found.words)
        kept = np.flatnonzero(guard.allows(sources, targets, attested[rows]))
        if len(kept) == len(rows):
            return found
        pairs = found.words.take(kept), found.links.take(kept)
        scores = found.values.take(kept, 0), found.orientations.take(kept, 0)
        return Candidates(kept.searchsorted(found.offsets), *pairs, *scores)


@hot
def _walk(
    table: PhraseArrays,
    successors: np.ndarray,
    words: np.ndarray,
    steps: np.ndarray,
    found: Matches,
) -> int:
    """Follow the graphs and the trie together, depth first."""
    count, depth = wide(0), 0
    steps[0].arc, steps[0].stop, steps[0].node = -1, len(words), ROOT_NODE
    while depth >= 0:
        step = steps[depth]
        step.arc += 1
        if step.arc == step.stop:
            depth -= 1
            continue
        node = child(table, step.node, words[step.arc])
        if node == NO_NODE:
            continue
        first, stop = option_range(table, node)
        if first < stop:
            count = add_match(found, count, node, steps[: depth + 1])
        if depth + 1 < len(steps):
            depth += 1
            deeper = steps[depth]
            deeper.arc, deeper.stop = successors[step.arc, 0] - 1, successors[step.arc, 1]
            deeper.node = node
    return count


@kernel
def _candidates(table: PhraseArrays, nodes: np.ndarray) -> Candidates:
    rows, words, links = _sizes(table, nodes)
    candidates = Candidates(
        np.zeros(len(nodes) + 1, np.int64),
        Ragged(np.empty(words, np.int32), np.zeros(rows + 1, np.int64)),
        Ragged(np.empty((links, 2), np.uint8), np.zeros(rows + 1, np.int64)),
        np.empty((rows, _TRANSLATION_SCORES), np.float32),
        np.empty((rows, ORIENTATION_SCORES), np.float32),
    )
    _fill(table, nodes, candidates)
    return candidates


@subroutine
def _sizes(table: PhraseArrays, nodes: np.ndarray) -> tuple[int, int, int]:
    rows, words, links = 0, 0, 0
    for node in nodes:
        first, stop = option_range(table, node)
        rows += stop - first
        for entry in range(first, stop):
            words += len(table.target_words[target_slice(table, entry)])
            links += len(table.links[link_slice(table, entry)])
    return rows, words, links


@subroutine
def _fill(table: PhraseArrays, nodes: np.ndarray, candidates: Candidates) -> None:
    offsets, words, links, values, orientations = candidates
    row = 0
    for match in range(len(nodes)):
        first, stop = option_range(table, nodes[match])
        for entry in range(first, stop):
            its_words = table.target_words[target_slice(table, entry)]
            words.offsets[row + 1] = words.offsets[row] + len(its_words)
            for i in range(len(its_words)):
                words.values[words.offsets[row] + i] = its_words[i]
            its_links = table.links[link_slice(table, entry)]
            links.offsets[row + 1] = links.offsets[row] + len(its_links)
            for i in range(len(its_links)):
                for side in range(2):
                    links.values[links.offsets[row] + i, side] = its_links[i, side]
            for k in range(_TRANSLATION_SCORES):
                values[row, k] = translation_score(table, entry, k)
            for k in range(ORIENTATION_SCORES):
                orientations[row, k] = orientation_score(table, entry, k)
            row += 1
        offsets[match + 1] = row
