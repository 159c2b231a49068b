"""Indexing an aligned corpus. All that grows with it lies in scratch files, and is mapped."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, replace
from pathlib import Path
from typing import NamedTuple

import numpy as np
from tqdm import tqdm

from preorder.core.blocks import release
from preorder.core.links import SOURCE, TARGET
from preorder.core.parallel import map_in_order
from preorder.core.ragged import Ragged
from preorder.core.text import Text, Vocabulary
from preorder.corpus.languages import Languages
from preorder.messages.masks import ALL_MASKS
from preorder.phrases.aligned import AlignedCorpus
from preorder.phrases.cells import Corpus, Packer
from preorder.phrases.corpora import Corpora
from preorder.phrases.essential_words import Equivalents, inherit_words, learn_numbers, learn_words
from preorder.phrases.faithfulness import Faithfulness
from preorder.phrases.fallback import Fallback
from preorder.phrases.index import PhraseIndex
from preorder.phrases.lexicon import Lexicon, estimate_lexicon
from preorder.phrases.settings import PhraseSettings, Units
from preorder.phrases.stored import Stored, phrase_keys
from preorder.phrases.suffixes import Block, blocks_of, places_by_word
from preorder.phrases.target_counts import Counted, TargetCounts, count_targets, join_counts


class Packed(NamedTuple):
    """A corpus that no longer needs its texts and links."""

    corpus: Corpus
    corpora: Corpora
    vocabularies: tuple[Vocabulary, Vocabulary]
    lexicon: Lexicon
    guard: Faithfulness | None
    equivalents: Equivalents | None


@dataclass(frozen=True)
class Builder:
    """The result does not depend on `threads`."""

    settings: PhraseSettings
    units: Units = "phrases"
    threads: int = 1
    scratch: Path | None = None
    shows_progress: bool = False

    def pack(
        self,
        source: Text,
        target: Text,
        links: Ragged,
        languages: Languages | None = None,
        corpora: Corpora | None = None,
        known: Faithfulness | None = None,
    ) -> Packed:
        """With `languages`, only faithful pairs will be offered. Without, all that Moses has.

        `corpora` cuts the rows into parts with weights of their own. `known`
        is a larger corpus's guard, which then tells what words may be lost.
        """
        aligned = AlignedCorpus(source.sentences, target.sentences, links)
        aligned.check()
        vocabularies, guard, equivalents = (source.vocabulary, target.vocabulary), None, None
        corpora = corpora or Corpora.alike([len(source)])
        lexicon = estimate_lexicon(aligned, corpora, self.threads)
        if languages:
            guard = Faithfulness(*vocabularies, languages)
            learn_numbers(guard, aligned, lexicon)
            if known:
                equivalents = inherit_words(guard, known, lexicon)
            elif self.settings.keep_words:
                equivalents = learn_words(guard, aligned, lexicon, self.scratch)

        def complete(rows: range) -> tuple[AlignedCorpus, tuple[np.ndarray, np.ndarray], Ragged]:
            aligned.release()
            part = aligned.take(rows)
            none = Ragged(part.links.values[:0].copy(), np.zeros_like(part.links.offsets))
            return part, lexicon.costs(part), equivalents.supports(part) if equivalents else none

        packer = Packer(max(map(len, vocabularies)), lexicon.highest_cost, self.scratch)
        parts = self._map("packing the corpus", complete, aligned.chunks())
        starts = np.concatenate([packer.add(*part) for part in parts])
        corpus = packer.finish()
        release(*equivalents or ())
        corpora = corpora._replace(stops=np.append(starts, len(corpus.cells))[corpora.stops])
        return Packed(corpus, corpora, vocabularies, lexicon, guard, equivalents)

    def index(self, packed: Packed) -> PhraseIndex:
        settings, nothing = self.settings, np.zeros(1, np.int64)
        if self.units == "tuples":
            settings = settings.model_copy(update={"reordering": "none"})
        source, target = packed.vocabularies
        index = PhraseIndex(
            packed.corpus,
            places_by_word(packed.corpus, SOURCE, len(source), self.scratch),
            packed.corpora,
            (_masks(source), _masks(target)),
            TargetCounts(nothing, nothing),
            nothing,
            Stored.join([], self.scratch),
            source,
            target,
            settings,
            self.units,
            packed.guard,
        )
        index, target_places = self._with_targets(index)
        fallback = Fallback(packed.lexicon, packed.equivalents, target_places)
        blocks = blocks_of(index.suffixes)
        parts = self._map("extracting", lambda words: _frequent(index, fallback, words), blocks)
        return replace(index, stored=Stored.join(parts, self.scratch))

    def _with_targets(self, index: PhraseIndex) -> tuple[PhraseIndex, np.ndarray]:
        """Also returns a cell of each target word."""
        corpus, extraction = index.corpus, index.extraction
        places = places_by_word(corpus, TARGET, len(index.target_vocabulary), self.scratch)

        some_places = places.values.take(places.offsets[:-1], mode="clip")

        def count(words: range) -> Counted:
            block = Block.sort(corpus, places, words, extraction.max_length)
            counted = count_targets(corpus, index.corpora, extraction, block)
            release(places.values)
            return counted

        parts = self._map("counting target phrases", count, blocks_of(places))
        targets, count_of_counts = join_counts(parts, self.scratch)
        return replace(index, targets=targets, count_of_counts=count_of_counts), some_places

    def _map[Item, Result](
        self, step: str, work: Callable[[Item], Result], items: Sequence[Item]
    ) -> Iterator[Result]:
        results = map_in_order(work, items, self.threads)
        yield from tqdm(
            results, step, len(items), mininterval=5, delay=5, disable=not self.shows_progress
        )


def _masks(vocabulary: Vocabulary) -> np.ndarray:
    numbers = {mask: number for number, mask in enumerate(ALL_MASKS, 1)}
    return np.fromiter((numbers.get(word, 0) for word in vocabulary.words), np.uint8)


def _frequent(index: PhraseIndex, fallback: Fallback, words: range) -> tuple[np.ndarray, Ragged]:
    """Sort these words' places, and extract what is to be stored of the phrases that they begin."""
    corpus, settings, least = index.corpus, index.settings, index.settings.precomputed_from
    block = Block.sort(corpus, index.suffixes, words, settings.max_length)
    lengths = range(1, settings.max_length + 1)
    phrases = np.concatenate([block.phrases(corpus, n, least if n > 1 else 1) for n in lengths])
    found = index.extract(phrases)
    release(index.suffixes.values)
    lacks = (phrases["length"] == 1) & (found.lengths == 0)
    lacking = index.suffixes.offsets.searchsorted(phrases["first"][lacks], "right") - 1
    others = index.score(fallback.pairs(index, lacking))

    rows = np.arange(len(phrases))
    rows[lacks] = len(phrases) + np.arange(len(lacking))
    records = Ragged.concatenate([found, others])
    is_kept = phrases["stop"] - phrases["first"] >= least
    is_kept[lacks] |= others.lengths > 0
    keys = phrase_keys(phrases[is_kept])
    rows = rows[is_kept][keys.argsort()]
    return np.sort(keys), records.take(rows)
