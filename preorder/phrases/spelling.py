"""An index's options in the forms that its readers take: as rows, or as a whole phrase table."""

from dataclasses import replace
from pathlib import Path
from typing import NamedTuple

import numpy as np
from numba.cpython.unsafe.numbers import trailing_zeros

from preorder.core import storage
from preorder.core.compiled import kernel, subroutine
from preorder.core.integers import wide
from preorder.core.prefetch import prefetch
from preorder.core.ragged import Ragged
from preorder.phrases import index as indices
from preorder.phrases.assembly import Entries, TablePart, arrange, assemble
from preorder.phrases.cells import Corpus, word_at
from preorder.phrases.codebook import Spans
from preorder.phrases.extraction import LINK_STRIDE
from preorder.phrases.index import PhraseIndex
from preorder.phrases.orientation import ORIENTATIONS, write_scores
from preorder.phrases.suffixes import Block, blocks_of
from preorder.phrases.table import PhraseTable

Phrases = PhraseIndex | PhraseTable


class Spelt(NamedTuple):
    """A row for each option."""

    words: Ragged
    links: Ragged  # uint8 (source, target) offsets, sorted
    values: np.ndarray  # the four scores
    orientations: np.ndarray


def load_phrases(path: Path) -> Phrases:
    """An imported or older model has a table."""
    is_index = storage.kind_of(path) == indices.KIND.name
    return PhraseIndex.load(path) if is_index else PhraseTable.load(path)


def as_table(phrases: Phrases, scratch: Path | None = None) -> PhraseTable:
    """Every pair that it would offer."""
    if isinstance(phrases, PhraseTable):
        return phrases
    index, corpus = phrases, phrases.corpus
    words = index.words(0, len(corpus.cells)).view(np.int32)
    parts = (_part(index, words, block) for block in blocks_of(index.suffixes))
    vocabularies = index.source_vocabulary, index.target_vocabulary
    table = assemble(parts, words, vocabularies, index.reordering, scratch)
    return replace(table, units=index.units, is_faithful=index.is_faithful)


def _part(index: PhraseIndex, words: np.ndarray, first_words: range) -> TablePart:
    longest = index.settings.max_length
    block = Block.sort(index.corpus, index.arrays.suffixes, first_words, longest)
    phrases = np.concatenate([block.phrases(index.corpus, n + 1, 1) for n in range(longest)])
    options = index.options(phrases)
    spelt, records = spell(index.corpus, options, index.arrays.reordering), options.values
    phrases = phrases.repeat(options.lengths)
    links = spelt.links.with_values(spelt.links.values.astype(np.int16).view(np.int32).ravel())
    entries = Entries(
        Spans.of(words, index.suffixes.values[phrases["first"]], phrases["length"]),
        Spans.of(words, records["target_start"], records["target_length"]),
        Spans.of_ragged(links),
        Spans.of_matrix(spelt.orientations),
        spelt.values,
    )
    return arrange(entries)


@kernel
def spell(corpus: Corpus, options: Ragged, reordering: int) -> Spelt:
    records, words, links = options.values, 0, 0
    for option in records:
        prefetch(corpus.cells, wide(option.target_start))
        words, bits = words + option.target_length, option.links
        while bits:
            links, bits = links + 1, bits & bits - 1
    spelt = Spelt(
        Ragged(np.empty(words, np.int32), np.zeros(len(records) + 1, np.int64)),
        Ragged(np.empty((links, 2), np.uint8), np.zeros(len(records) + 1, np.int64)),
        np.empty((len(records), 4), np.float32),
        np.empty((len(records), 2 * ORIENTATIONS), np.float32),
    )
    _fill(corpus, options, reordering, spelt)
    return spelt


@subroutine
def _fill(corpus: Corpus, options: Ragged, reordering: int, spelt: Spelt) -> None:
    words, links, values, orientations = spelt
    word = link = 0
    for row in range(len(values)):
        option = options.values[row]
        for place in range(option.target_start, option.target_start + option.target_length):
            words.values[word], word = word_at(corpus, place), word + 1
        bits = option.links
        while bits:
            links.values[link, 0], links.values[link, 1] = divmod(trailing_zeros(bits), LINK_STRIDE)
            link, bits = link + 1, bits & bits - 1
        words.offsets[row + 1], links.offsets[row + 1] = word, link
        for k in range(len(option.scores)):
            values[row, k] = option.scores[k]
        write_scores(option.orientations, reordering, orientations[row])
