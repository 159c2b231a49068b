"""The indexed corpus, which stands for a phrase table many times its size.

A phrase's options are extracted from its places when they are asked for (Callison-Burch et al.
2005, Lopez 2008). Those of the frequent phrases, which would take long, are stored.
"""

from dataclasses import dataclass
from functools import cached_property
from pathlib import Path

import numpy as np

from preorder.core import storage
from preorder.core.blocks import save_in_blocks
from preorder.core.compiled import kernel
from preorder.core.key_table import empty_table
from preorder.core.ragged import Ragged
from preorder.core.text import Vocabulary
from preorder.corpus.languages import Languages
from preorder.phrases.cells import Corpus
from preorder.phrases.corpora import Corpora
from preorder.phrases.counting import Indexed, batches, count_pairs
from preorder.phrases.extraction import Extraction
from preorder.phrases.faithfulness import ASK, FIRM_COUNT, WORD, Faithfulness, Rules
from preorder.phrases.orientation import REORDERINGS
from preorder.phrases.scoring import Scoring, score_pairs
from preorder.phrases.settings import PhraseSettings, Reordering, Units
from preorder.phrases.stored import Stored
from preorder.phrases.suffixes import PHRASE, extend
from preorder.phrases.target_counts import TargetCounts

KIND = storage.Kind("phrase index")


@dataclass(frozen=True)
class PhraseIndex:
    corpus: Corpus
    suffixes: Ragged
    corpora: Corpora
    masks: tuple[np.ndarray, np.ndarray]
    targets: TargetCounts
    count_of_counts: np.ndarray
    stored: Stored
    source_vocabulary: Vocabulary
    target_vocabulary: Vocabulary
    settings: PhraseSettings
    units: Units
    guard: Faithfulness | None  # without one, every pair is offered

    @property
    def reordering(self) -> Reordering:
        return self.settings.reordering

    @property
    def max_source_length(self) -> int:
        return self.settings.max_length

    @property
    def is_faithful(self) -> bool:
        return self.guard is not None

    def find(self, phrases: Ragged) -> np.ndarray:
        """The `PHRASE` of each row of source ids. It has no places if it is unknown or too long."""
        return _find(self.arrays.corpus, self.arrays.suffixes, phrases, self.settings.max_length)

    def translates(self, phrases: Ragged) -> np.ndarray:
        """Whether it has an option for each row of source ids."""
        return self.options(self.find(phrases)).lengths > 0

    def options(self, phrases: np.ndarray) -> Ragged:
        """A row of `OPTION` for each phrase."""
        rows = self.stored.rows(phrases)
        return self.stored.among(rows, self.extract(phrases[rows < 0]))

    def extract(self, phrases: np.ndarray) -> Ragged:
        parts = [self.score(count_pairs(self.arrays, x)) for x in batches(self.arrays, phrases)]
        return Ragged.concatenate(parts) if parts[1:] else parts[0]

    def score(self, rows: Ragged) -> Ragged:
        pairs = rows.values
        if self.guard:
            for row in np.flatnonzero(pairs["verdict"] == ASK).tolist():
                pair = pairs[row]
                source = self.words(pair["source_start"], pair["source_length"])
                target = self.words(pair["target_start"], pair["target_length"])
                is_firm = pair["seen"] >= FIRM_COUNT
                pair["verdict"] = self.guard.same_quantities(source, target, is_firm)
        return score_pairs(rows, self._scoring)

    def words(self, start: int, length: int) -> np.ndarray:
        return self.corpus.cells[start:][:length] & (1 << self.corpus.word_bits) - 1

    @cached_property
    def arrays(self) -> Indexed:
        """With the same types whether it was built or loaded, so that kernels compile once."""
        view, words = storage.read_only_view, np.empty(0, WORD)
        return Indexed(
            self.corpus,
            Ragged(*map(view, self.suffixes)),
            self.corpora,
            self.extraction,
            REORDERINGS[self.reordering],
            TargetCounts(*map(view, self.targets)),
            self.guard.rules if self.guard else Rules(words, words, empty_table(0)),
        )

    @property
    def extraction(self) -> Extraction:
        masks = map(storage.read_only_view, self.masks)
        return Extraction(self.settings.max_length, self.units == "tuples", *masks)

    @cached_property
    def _scoring(self) -> Scoring:
        return Scoring.of(self.settings, self.count_of_counts)

    def save(self, path: Path) -> None:
        arrays = {
            "cells": self.corpus.cells,
            **self.suffixes.to_arrays("suffixes"),
            "source_masks": self.masks[0],
            "target_masks": self.masks[1],
            "target_slots": self.targets.slots,
            "target_rows": self.targets.rows,
            "count_of_counts": self.count_of_counts,
            **self.stored._asdict(),
            "source_vocabulary": self.source_vocabulary.to_array(),
            "target_vocabulary": self.target_vocabulary.to_array(),
            **(self.guard.rules.to_arrays() if self.guard else {}),
        }
        details = {
            "word_bits": self.corpus.word_bits,
            "cost_unit": self.corpus.cost_unit,
            "settings": self.settings.model_dump(),
            "corpus_stops": self.corpora.stops.tolist(),
            "corpus_weights": self.corpora.weights.tolist(),
            "units": self.units,
            "languages": self.guard and list(self.guard.languages),
        }
        save_in_blocks(path, KIND, arrays, details)

    @staticmethod
    def load(path: Path) -> PhraseIndex:
        arrays, details = storage.load(path, KIND, read_only=True)
        source = Vocabulary.of_model(arrays["source_vocabulary"])
        target = Vocabulary.of_model(arrays["target_vocabulary"])
        guard = None
        if details["languages"]:
            rules = Rules.from_arrays(arrays, len(source))
            guard = Faithfulness(source, target, Languages(*details["languages"]), rules)
        return PhraseIndex(
            Corpus(arrays["cells"], details["word_bits"], details["cost_unit"]),
            Ragged.from_arrays(arrays, "suffixes"),
            Corpora(np.array(details["corpus_stops"]), np.array(details["corpus_weights"])),
            (arrays["source_masks"], arrays["target_masks"]),
            TargetCounts(arrays["target_slots"], arrays["target_rows"]),
            arrays["count_of_counts"],
            Stored.from_arrays(arrays),
            source,
            target,
            PhraseSettings(**details["settings"]),
            details["units"],
            guard,
        )


@kernel
def _find(corpus: Corpus, suffixes: Ragged, phrases: Ragged, longest: int) -> np.ndarray:
    found = np.zeros(len(phrases.offsets) - 1, PHRASE)
    for row, phrase in enumerate(found):
        words, first, stop = phrases.values[phrases.offsets[row] : phrases.offsets[row + 1]], 0, 0
        for length in range(len(words) * (len(words) <= longest)):
            first, stop = extend(corpus, suffixes, first, stop, length, words[length])
        if first < stop:
            phrase["first"], phrase["stop"], phrase["length"] = first, stop, len(words)
    return found
