"""Putting scored phrase pairs together as a table, a batch at a time."""

from collections.abc import Iterable
from pathlib import Path
from typing import NamedTuple

import numpy as np

from preorder.core.errors import PreorderError
from preorder.core.scratch import RecordFile
from preorder.core.storage import read_only_view
from preorder.core.text import Vocabulary
from preorder.phrases.codebook import Codebook, Spans
from preorder.phrases.lookup import BRANCH_START, NODE, OPTION, PROFILE, PhraseArrays
from preorder.phrases.settings import Reordering
from preorder.phrases.table import PhraseTable
from preorder.phrases.trie import Branches, grow_branches

MAX_PHRASE_LENGTH = 255  # lengths and links are stored in bytes
_MOST_ROWS = 2_000_000_000  # of nodes or options, which are numbered in 32 bits


class Entries(NamedTuple):
    """Scored phrase pairs, a row each."""

    sources: Spans
    targets: Spans
    links: Spans  # of int16 (source, target) offsets, each link viewed as one int32
    orientations: Spans  # of the bits of 8 float32, as `lookup.orientation_score` gives them
    scores: np.ndarray  # float32 rows of 4, as `lookup.translation_score` gives them


class TablePart(NamedTuple):
    """All the pairs that begin in certain ways, in the order of their nodes."""

    branches: Branches
    entries: Entries


def arrange(entries: Entries) -> TablePart:
    """The options of one source phrase keep their order. Any thread may call this."""
    branches = grow_branches(entries.sources)
    order = np.argsort(branches.phrase_nodes, kind="stable")
    sources, targets, links, orientations = (column.take(order) for column in entries[:-1])
    scores = entries.scores.take(order, 0)
    return TablePart(branches, Entries(sources, targets, links, orientations, scores))


def assemble(
    batches: Iterable[TablePart],
    target_words: np.ndarray,
    vocabularies: tuple[Vocabulary, Vocabulary],
    reordering: Reordering,
    scratch: Path | None = None,
) -> PhraseTable:
    """Join batches, in the order of their beginnings, whose targets are spans of `target_words`.

    Nodes and options go to memory-mapped files in the folder `scratch`.
    """
    writer = _Writer(len(target_words), scratch)
    for batch in batches:
        writer.add(batch)
    # As they are once stored, so that kernels are compiled once.
    arrays = PhraseArrays(*map(read_only_view, writer.finish(len(vocabularies[0]), target_words)))
    longest_source, longest_target, most_options = writer.maxima.tolist()
    return PhraseTable(
        arrays, *vocabularies, reordering, longest_source, longest_target, most_options
    )


class _Writer:
    def __init__(self, target_word_count: int, scratch: Path | None) -> None:
        self.maxima = np.zeros(3, np.int64)  # source length, target length, options of a phrase
        self._beginnings, self._branch_nodes = [np.empty(0, np.int64)], [np.empty(0, np.int32)]
        self._longest_target = np.zeros(target_word_count, np.uint8)  # that starts at each word
        self._nodes, self._options = RecordFile(NODE, scratch), RecordFile(OPTION, scratch)
        self._profiles, self._orientations, self._link_sets = Codebook(), Codebook(), Codebook()
        self._add_bare_node()  # the root

    def add(self, batch: TablePart) -> None:
        branches, entries = batch
        option_counts = np.bincount(branches.phrase_nodes, minlength=len(branches.words))
        sizes = (entries.sources.lengths, entries.targets.lengths, option_counts)
        self.maxima = np.maximum(self.maxima, [size.max(initial=0) for size in sizes])
        if max(len(self._nodes), len(self._options)) + len(entries.scores) > _MOST_ROWS:
            raise PreorderError(
                "the table would have over two billion phrase pairs: "
                "set `phrases.max_singleton_length`, or lower `phrases.max_length`"
            )
        self._add_nodes(branches, option_counts)
        self._add_options(entries)

    def finish(self, source_word_count: int, target_words: np.ndarray) -> PhraseArrays:
        self._add_bare_node()
        link_sets = self._link_sets.entries
        firsts, seconds = np.divmod(np.concatenate(self._beginnings), 1 << 32)
        return PhraseArrays(
            first_branches=firsts.searchsorted(np.arange(source_word_count + 1)).astype(np.int32),
            second_words=(seconds - 1).astype(np.int32),
            branch_nodes=np.concatenate(self._branch_nodes),
            nodes=self._nodes.mapped(),
            options=self._options.mapped(),
            profiles=self._profiles.entries.values.view(PROFILE),
            orientations=self._orientations.entries.values.view(np.float32).reshape(-1, 8),
            target_words=target_words * self._used_words(),
            links=link_sets.values.view(np.int16).reshape(-1, 2).astype(np.uint8),
            link_offsets=link_sets.offsets,
        )

    def _add_bare_node(self) -> None:
        self._nodes.append(np.array([(BRANCH_START, len(self._nodes), len(self._options))], NODE))

    def _add_nodes(self, branches: Branches, option_counts: np.ndarray) -> None:
        starts = np.flatnonzero(branches.words == BRANCH_START)
        self._beginnings.append(branches.beginnings)
        self._branch_nodes.append((len(self._nodes) + starts).astype(np.int32))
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
        starts, lengths = entries.targets.starts.astype(np.intp), options["target_length"].copy()
        np.maximum.at(self._longest_target, starts, lengths)

    def _used_words(self) -> np.ndarray:
        """Whether some option covers each target word. The table is to hold no other text."""
        longest = self._longest_target
        used = np.zeros(len(longest), np.bool_)
        for offset in range(longest.max(initial=0)):
            used[offset:] |= longest[: len(longest) - offset] > offset
        return used
