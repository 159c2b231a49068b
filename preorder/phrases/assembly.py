"""Putting scored phrase pairs together as a table, a batch at a time."""

from collections.abc import Iterable
from pathlib import Path
from typing import NamedTuple

import numpy as np

from preorder.core.parallel import chunks
from preorder.core.text import Vocabulary
from preorder.phrases.codebook import Codebook, Spans
from preorder.phrases.lookup import BRANCH_START, NO_NODE, NODE, OPTION, PROFILE, PhraseArrays
from preorder.phrases.settings import Reordering
from preorder.phrases.spill import RecordFile
from preorder.phrases.table import PhraseTable
from preorder.phrases.trie import Branches, grow_branches

MAX_PHRASE_LENGTH = 255  # lengths and links are stored in bytes
_OPTIONS_AT_ONCE = 1 << 18


class Entries(NamedTuple):
    """Scored phrase pairs, a row each."""

    sources: Spans
    targets: Spans
    links: Spans  # of int16 (source, target) offsets, each link viewed as one int32
    orientations: Spans  # of the bits of 8 float32, as `lookup.orientation_score` gives them
    scores: np.ndarray  # float32 rows of 4, as `lookup.translation_score` gives them


class Batch(NamedTuple):
    """All the pairs that begin with certain source words, in the order of their nodes."""

    branches: Branches
    entries: Entries


def arrange(entries: Entries) -> Batch:
    """The options of one source phrase keep their order. Any thread may call this."""
    branches = grow_branches(entries.sources)
    order = np.argsort(branches.phrase_nodes, kind="stable")
    sources, targets, links, orientations = (column.take(order) for column in entries[:-1])
    scores = entries.scores.take(order, 0)
    return Batch(branches, Entries(sources, targets, links, orientations, scores))


def assemble(
    batches: Iterable[Batch],
    target_words: np.ndarray,
    vocabularies: tuple[Vocabulary, Vocabulary],
    reordering: Reordering,
    scratch: Path | None = None,
) -> PhraseTable:
    """Join batches whose target phrases are spans of `target_words`.

    Nodes and options go to memory-mapped files in the folder `scratch`.
    """
    writer = _Writer(len(vocabularies[0]), scratch)
    for batch in batches:
        writer.add(batch)
    arrays = writer.finish(target_words)
    return PhraseTable(arrays, *vocabularies, reordering, *writer.maxima.tolist())


class _Writer:
    def __init__(self, source_word_count: int, scratch: Path | None) -> None:
        self.maxima = np.zeros(3, np.int64)  # source length, target length, options of a phrase
        self._branches = np.full(source_word_count, NO_NODE, np.int32)
        self._nodes, self._options = RecordFile(NODE, scratch), RecordFile(OPTION, scratch)
        self._profiles, self._orientations, self._link_sets = Codebook(), Codebook(), Codebook()
        self._add_bare_node()  # the root

    def add(self, batch: Batch) -> None:
        branches, entries = batch
        option_counts = np.bincount(branches.phrase_nodes, minlength=len(branches.words))
        sizes = (entries.sources.lengths, entries.targets.lengths, option_counts)
        self.maxima = np.maximum(self.maxima, [size.max(initial=0) for size in sizes])
        self._add_nodes(branches, option_counts)
        self._add_options(entries)

    def finish(self, target_words: np.ndarray) -> PhraseArrays:
        self._add_bare_node()
        options, link_sets = self._options.mapped(), self._link_sets.entries
        return PhraseArrays(
            branches=self._branches,
            nodes=self._nodes.mapped(),
            options=options,
            profiles=self._profiles.entries.values.view(PROFILE),
            orientations=self._orientations.entries.values.view(np.float32).reshape(-1, 8),
            target_words=_drop_unused_words(target_words, options),
            links=link_sets.values.view(np.int16).reshape(-1, 2).astype(np.uint8),
            link_offsets=link_sets.offsets,
        )

    def _add_bare_node(self) -> None:
        self._nodes.append(np.array([(BRANCH_START, len(self._nodes), len(self._options))], NODE))

    def _add_nodes(self, branches: Branches, option_counts: np.ndarray) -> None:
        starts = np.flatnonzero(branches.words == BRANCH_START)
        self._branches[branches.first_words] = len(self._nodes) + starts
        nodes = np.empty(len(branches.words), NODE)
        nodes["word"] = branches.words
        nodes["first_child"] = len(self._nodes) + branches.first_children
        nodes["first_option"] = len(self._options) + np.cumsum(option_counts) - option_counts
        self._nodes.append(nodes)

    def _add_options(self, entries: Entries) -> None:
        profiles = np.empty(len(entries.scores), PROFILE)
        options = np.empty(len(entries.scores), OPTION)
        profiles["inverse"], profiles["direct"] = entries.scores.T[::2]
        options["inverse_lexical"], options["direct_lexical"] = entries.scores.T[1::2]
        profiles["orientation_row"] = self._orientations.encode(entries.orientations)
        profile_rows = profiles.view(np.int32).reshape(-1, PROFILE.itemsize // 4)
        options["profile"] = self._profiles.encode(Spans.of_matrix(profile_rows))
        options["link_set"] = self._link_sets.encode(entries.links)
        options["target_start"] = entries.targets.starts
        options["target_length"] = entries.targets.lengths
        self._options.append(options)


def _drop_unused_words(target_words: np.ndarray, options: np.ndarray) -> np.ndarray:
    """Return the words that some option covers, and point the options at those."""
    parts = [options[rows.start : rows.stop] for rows in chunks(len(options), _OPTIONS_AT_ONCE)]
    longest = np.zeros(len(target_words), np.uint8)
    for part in parts:
        np.maximum.at(longest, part["target_start"].astype(np.intp), part["target_length"].copy())
    used = np.zeros(len(target_words), np.bool_)
    for offset in range(longest.max(initial=0)):
        used[offset:] |= longest[: len(longest) - offset] > offset
    used_so_far = np.cumsum(used, dtype=np.int32)
    for part in parts:
        part["target_start"] = used_so_far[part["target_start"]] - 1
    return target_words[used]
