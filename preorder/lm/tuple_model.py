"""An n-gram model of the tuples that sentence pairs are made of."""

from dataclasses import dataclass
from pathlib import Path
from typing import NamedTuple

import numpy as np

from preorder.core import storage
from preorder.core.key_table import claim_slots, empty_table
from preorder.core.text import Text
from preorder.lm.estimate import estimate
from preorder.lm.model import UNKNOWN_WORD, LanguageModel
from preorder.lm.settings import LanguageModelSettings

_KIND = "tuple model"


class TupleIds(NamedTuple):
    keys: np.ndarray  # a `core.key_table` of `phrases.tuples.tuple_key`
    ids: np.ndarray  # the n-gram model's id for each slot; an empty slot has its unknown word

    @staticmethod
    def of(keys: np.ndarray, ids: np.ndarray) -> TupleIds:
        table = empty_table(len(keys))
        slot_ids = np.full(len(table), UNKNOWN_WORD, np.int32)
        slot_ids[claim_slots(table, keys)] = ids
        return TupleIds(table, slot_ids)


@dataclass(frozen=True)
class TupleModel:
    """Its keys are made of word ids, so it goes with a table of the same prepared corpus."""

    lm: LanguageModel
    tuple_ids: TupleIds

    @staticmethod
    def train(
        tuples: Text,
        keys: np.ndarray,
        settings: LanguageModelSettings,
        threads: int = 1,
        scratch: Path | None = None,
    ) -> TupleModel:
        """`keys` has the key of each word of the text's vocabulary. Two may be spelt alike."""
        lm = estimate(tuples, settings, threads, scratch)
        return TupleModel(lm, TupleIds.of(keys, lm.encode(tuples.vocabulary.words)))

    def save(self, path: Path) -> None:
        with storage.new_folder(path, _KIND) as folder:
            self.lm.save(folder / "lm")
            storage.save(folder / "ids", "list of tuples", self.tuple_ids._asdict())

    @staticmethod
    def load(path: Path) -> TupleModel:
        storage.load(path, _KIND)
        tuple_ids = TupleIds(**storage.load(path / "ids", "list of tuples").arrays)
        return TupleModel(LanguageModel.load(path / "lm"), tuple_ids)
