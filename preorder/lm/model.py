"""A language model: its words, its automaton and its stored form."""

import re
from collections.abc import Iterable
from dataclasses import dataclass
from pathlib import Path

import numpy as np

from preorder.core import storage
from preorder.core.blocks import save_in_blocks
from preorder.core.text import Vocabulary
from preorder.lm.lookup import ARC, NO_CONTEXT, STATE, Automaton

MARKERS = ("<unk>", "<s>", "</s>")  # the first words of every model
UNKNOWN_WORD, START_WORD, END_WORD = range(len(MARKERS))

_LIKE_A_MARKER = re.compile(r"\\*<(unk|UNK|/?s)>")


def escape(word: str) -> str:
    """Spell a word of a text so that no ARPA reader takes it for a marker, and no two collide."""
    return f"\\{word}" if _LIKE_A_MARKER.fullmatch(word) else word


@dataclass(frozen=True)
class LanguageModel:
    vocabulary: Vocabulary  # the markers, then escaped words
    cells: np.ndarray  # ARC records, laid out as `preorder.lm.lookup` describes
    order: int
    weights: tuple[float, ...] = ()  # of its texts, if it is a mixture

    @property
    def automaton(self) -> Automaton:
        start = int(self.cells[NO_CONTEXT + 1 + START_WORD]["state"])
        return Automaton(self.cells.view(STATE), self.cells, start, END_WORD, UNKNOWN_WORD)

    def encode(self, words: Iterable[str]) -> np.ndarray:
        """The int32 ids of ordinary words; those that the model lacks become its unknown word."""
        return self.vocabulary.encode(map(escape, words), UNKNOWN_WORD)

    def unigram_scores(self, ids: np.ndarray) -> np.ndarray:
        return self.cells["score"][NO_CONTEXT + 1 + ids]

    def save(self, path: Path) -> None:
        arrays = {"vocabulary": self.vocabulary.to_array(), "cells": self.cells.view(np.int32)}
        details = {"order": self.order} | ({"weights": self.weights} if self.weights else {})
        save_in_blocks(path, "language model", arrays, details)

    @staticmethod
    def load(path: Path) -> LanguageModel:
        arrays, details = storage.load(path, "language model", read_only=True)
        vocabulary = Vocabulary.of_model(arrays["vocabulary"])
        weights = tuple(details.get("weights", ()))
        return LanguageModel(vocabulary, arrays["cells"].view(ARC), details["order"], weights)
