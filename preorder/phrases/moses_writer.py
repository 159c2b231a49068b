"""Writing a phrase table as Moses's text tables, escaped, in the order of `LC_ALL=C sort`."""

from collections.abc import Callable, Iterator
from functools import cache
from itertools import chain, repeat

import numpy as np

from preorder.core.escaping import escape
from preorder.core.links import pharaoh_lines
from preorder.core.ragged import Ragged
from preorder.phrases.lookup import BRANCH_START, NO_SECOND_WORD, PhraseArrays
from preorder.phrases.moses_reader import ORIENTATION_COLUMNS
from preorder.phrases.table import PhraseTable


def phrase_table_lines(
    table: PhraseTable, with_reordering: bool = False, wanted: Callable[[str], bool] = bool
) -> Iterator[str]:
    """Lines of source, target, four scores and links.

    `with_reordering` adds the `LexRO` property, which `CreateProbingPT --num-lex-scores` stores.
    `wanted` filters by source phrase, given with a space after each word.
    """
    arrays = table.arrays
    links = list(pharaoh_lines(Ragged(arrays.links, arrays.link_offsets)))
    orientation_text = _orientation_formatter(table)

    @cache
    def ending(row: int) -> str:
        scores = orientation_text(row) if with_reordering else ""
        return scores and " ||| ||| ||| {{LexRO " + scores + "}}"

    for pairs, options in _sorted_branches(table, wanted):
        profiles = arrays.profiles[options["profile"]]
        inverse = profiles["inverse"], options["inverse_lexical"]
        direct = profiles["direct"], options["direct_lexical"]
        scores = np.exp(np.array(inverse + direct, np.float64)).tolist()
        link_sets, rows = options["link_set"].tolist(), profiles["orientation_row"].tolist()
        yield from sorted(
            f"{pair}{a:.7g} {b:.7g} {c:.7g} {d:.7g} ||| {links[link_set]}{ending(row)}"
            for pair, link_set, row, a, b, c, d in zip(pairs, link_sets, rows, *scores, strict=True)
        )


def reordering_table_lines(table: PhraseTable) -> Iterator[str]:
    """Lines of source, target and orientation scores, for the pairs that have them."""
    orientation_text = _orientation_formatter(table)
    for pairs, options in _sorted_branches(table):
        rows = table.arrays.profiles["orientation_row"][options["profile"]].tolist()
        texts = zip(pairs, map(orientation_text, rows), strict=True)
        yield from sorted(pair + text for pair, text in texts if text)


def _orientation_formatter(table: PhraseTable) -> Callable[[int], str]:
    columns = np.unique(ORIENTATION_COLUMNS.get(table.reordering, []), return_index=True)[1]

    @cache
    def text(row: int) -> str:
        scores = table.arrays.orientations[row, columns].astype(np.float64)
        return " ".join(f"{p:.7g}" for p in np.exp(scores).tolist()) if scores.any() else ""

    return text


def _sorted_branches(
    table: PhraseTable, wanted: Callable[[str], bool] = bool
) -> Iterator[tuple[list[str], np.ndarray]]:
    """For each first word, its options and the `source ||| target ||| ` of each."""
    arrays = table.arrays
    source_words = [f"{escape(word)} " for word in table.source_vocabulary.words]
    spellings = np.array([escape(word) for word in table.target_vocabulary.words], object)
    target_words = spellings[arrays.target_words].tolist()
    node_bounds = np.append(arrays.branch_nodes, len(arrays.nodes) - 1).tolist()
    first_words = np.flatnonzero(np.diff(arrays.first_branches)).tolist()
    for first in sorted(first_words, key=source_words.__getitem__):
        start, stop = arrays.first_branches[first : first + 2].tolist()
        nodes = range(node_bounds[start], node_bounds[stop])
        roots = (
            source_words[first] + ("" if second == NO_SECOND_WORD else source_words[second])
            for second in arrays.second_words[start:stop].tolist()
        )
        phrases = _source_phrases(arrays, nodes, roots, source_words)
        option_bounds = arrays.nodes["first_option"][nodes.start : nodes.stop + 1]
        kept, counts = np.array(list(map(wanted, phrases))), np.diff(option_bounds)
        options = arrays.options[option_bounds[0] : option_bounds[-1]][kept.repeat(counts)]
        sources = chain.from_iterable(map(repeat, phrases, (counts * kept).tolist(), strict=True))
        starts, lengths = options["target_start"].tolist(), options["target_length"].tolist()
        pairs = [
            f"{source}||| {' '.join(target_words[start : start + length])} ||| "
            for source, start, length in zip(sources, starts, lengths, strict=True)
        ]
        yield pairs, options


def _source_phrases(
    arrays: PhraseArrays, nodes: range, roots: Iterator[str], words: list[str]
) -> list[str]:
    """The phrase of each node of some adjacent branches, given those of their first nodes."""
    part = arrays.nodes[nodes.start : nodes.stop]
    parents = np.searchsorted(part["first_child"], np.array(nodes), side="right") - 1
    phrases: list[str] = []
    for parent, word in zip(parents.tolist(), part["word"].tolist(), strict=True):
        phrases.append(next(roots) if word == BRANCH_START else phrases[parent] + words[word])
    return phrases
