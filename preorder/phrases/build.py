"""Building a phrase table in three passes, none of which holds all the pairs in memory.

A phrase is a span of the corpus. Occurrences are extracted and dealt on disk by target phrase; each
such partition is counted, and its pairs dealt by first two source words; each of those is scored
and becomes some branches of the table. The result does not depend on the number of partitions.
"""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import replace
from pathlib import Path
from typing import TypeVar

import numpy as np
from tqdm import tqdm

from preorder.core.parallel import map_in_order
from preorder.core.ragged import Ragged
from preorder.core.text import Text, Vocabulary
from preorder.corpus.languages import Languages
from preorder.messages.masks import is_mask
from preorder.phrases.aligned import AlignedCorpus
from preorder.phrases.assembly import TablePart, arrange, assemble
from preorder.phrases.codebook import Codebook, Spans
from preorder.phrases.counting import PAIR, Counted, count_pairs, source_spans, target_spans
from preorder.phrases.essential_words import FIRM_COUNT, learn_equivalents
from preorder.phrases.extraction import NOT_A_MASK, OCCURRENCE, Masks, extract_occurrences
from preorder.phrases.faithfulness import Faithfulness
from preorder.phrases.fallback import lexicon_pairs
from preorder.phrases.lexicon import estimate_lexicon
from preorder.phrases.orientation import ORIENTATIONS, orientation_scores
from preorder.phrases.scoring import score_pairs
from preorder.phrases.settings import PhraseSettings, Units
from preorder.phrases.smoothing import count_counts
from preorder.phrases.spill import Dealt, Partitions
from preorder.phrases.table import PhraseTable
from preorder.phrases.trie import beginnings

PARTITION_WORDS = 1 << 15  # small enough for a partition's hash tables to stay in cache
_MOST_PARTITIONS = 2048  # the reads of a pass grow with the square of their number
_SAMPLES = 64  # for each partition
_SCATTER = 1_000_003  # a prime, to spread the target phrases that begin with a frequent word

Item = TypeVar("Item")
Result = TypeVar("Result")


def build_table(
    source: Text,
    target: Text,
    links: Ragged,
    settings: PhraseSettings,
    threads: int = 1,
    scratch: Path | None = None,
    units: Units = "phrases",
    languages: Languages | None = None,
) -> PhraseTable:
    """Extract and score phrase pairs. Nameless files in the folder `scratch` hold the bulk.

    With `languages`, only faithful pairs are kept. Without, the table is the one that Moses makes.
    """
    corpus = AlignedCorpus(source.sentences, target.sentences, links)
    corpus.check()
    if units == "tuples":
        settings = settings.model_copy(update={"reordering": "none"})
    builder = _Builder(corpus, _masks(source, target), settings, threads, scratch)
    vocabularies = source.vocabulary, target.vocabulary
    builder.count(builder.extract(units), languages and Faithfulness(*vocabularies, languages))
    table = assemble(
        builder.score(), corpus.target.values, vocabularies, settings.reordering, scratch
    )
    return replace(table, units=units, is_faithful=bool(languages))


def _masks(source: Text, target: Text) -> Masks:
    sides = source.vocabulary.words, target.vocabulary.words
    masks = Vocabulary({word: None for words in sides for word in words if is_mask(word)})
    return Masks(*(masks.encode(words, NOT_A_MASK) for words in sides))


def _partition_count(words: np.ndarray) -> int:
    return min(len(words) // PARTITION_WORDS + 1, _MOST_PARTITIONS)


def _splitters(words: np.ndarray) -> np.ndarray:
    """Beginnings that cut a sample of the source's into equal runs, for partitions in order."""
    starts = np.linspace(0, len(words) - 1, _partition_count(words) * _SAMPLES, endpoint=False)
    sample = Spans.of(words, starts, np.full(len(starts), min(len(words), 2)))
    return np.unique(np.sort(beginnings(sample))[_SAMPLES::_SAMPLES])


class _Builder:
    def __init__(
        self,
        corpus: AlignedCorpus,
        masks: Masks,
        settings: PhraseSettings,
        threads: int,
        scratch: Path | None,
    ) -> None:
        self._corpus, self._masks, self._settings = corpus, masks, settings
        self._threads, self._scratch = threads, scratch
        self._splitters = _splitters(corpus.source.values)
        self._pairs = Partitions(PAIR, len(self._splitters) + 1, scratch)
        self._orientation_counts = Codebook()
        self._count_of_counts = count_counts(np.empty(0, np.int32))

    def extract(self, units: Units) -> Partitions:
        words = self._corpus.target.values
        occurrences = Partitions(OCCURRENCE, _partition_count(words), self._scratch)

        def extract_chunk(rows: range) -> Dealt:
            found = extract_occurrences(self._corpus, rows, self._masks, self._settings, units)
            firsts = found["target_start"].astype(np.intp)
            ends = words[firsts].astype(np.int64), words[firsts + found["target_length"] - 1]
            return occurrences.deal(found, (ends[0] * _SCATTER + ends[1]) % occurrences.count)

        for dealt in self._map("extracting phrases", extract_chunk, self._corpus.chunks()):
            occurrences.append(dealt)
        return occurrences

    def count(self, occurrences: Partitions, guard: Faithfulness | None) -> None:
        corpus = self._corpus
        lexicon = estimate_lexicon(corpus, self._threads)
        translated = np.zeros(len(self._masks.source), np.bool_)
        if guard:
            learn_equivalents(guard, corpus, lexicon, self._settings.keep_words)

        def faithful(pairs: np.ndarray) -> np.ndarray:
            if not guard:
                return pairs
            sides = (
                source_spans(pairs, corpus.source.values),
                target_spans(pairs, corpus.target.values),
            )
            return pairs[guard.allows(*sides, pairs["count"] >= FIRM_COUNT)]

        def count_partition(partition: int) -> tuple[Dealt, np.ndarray]:
            counted = count_pairs(occurrences.read(partition), corpus, lexicon)
            return self._deal(counted._replace(pairs=faithful(counted.pairs)))

        partitions = range(occurrences.count)
        for dealt, orientation_counts in self._map("counting pairs", count_partition, partitions):
            single_words = dealt.records["source_start"][dealt.records["source_length"] == 1]
            translated[corpus.source.values[single_words]] = True
            self._keep(dealt, orientation_counts)
        most = self._settings.lexicon_options
        self._keep(
            *self._deal(lexicon_pairs(corpus, lexicon, self._masks, translated, most, faithful))
        )

    def score(self) -> Iterator[TablePart]:
        counts = self._orientation_counts.entries.values.reshape(-1, 2 * ORIENTATIONS)
        orientations = Spans.of_matrix(orientation_scores(counts, self._settings.reordering))
        shared = self._corpus, self._count_of_counts, orientations, self._settings

        def score_partition(partition: int) -> TablePart:
            return arrange(score_pairs(self._pairs.read(partition), *shared))

        return self._map("scoring pairs", score_partition, range(self._pairs.count))

    def _deal(self, counted: Counted) -> tuple[Dealt, np.ndarray]:
        keys = beginnings(source_spans(counted.pairs, self._corpus.source.values))
        dealt = self._pairs.deal(counted.pairs, self._splitters.searchsorted(keys))
        return dealt, counted.orientation_counts

    def _keep(self, dealt: Dealt, orientation_counts: np.ndarray) -> None:
        rows = self._orientation_counts.encode(Spans.of_matrix(orientation_counts))
        dealt.records["orientation_row"] = rows[dealt.records["orientation_row"]]
        self._count_of_counts += count_counts(dealt.records["count"])
        self._pairs.append(dealt)

    def _map(
        self, step: str, work: Callable[[Item], Result], items: Sequence[Item]
    ) -> Iterator[Result]:
        results = map_in_order(work, items, self._threads)
        yield from tqdm(results, step, len(items), mininterval=5, delay=5)
