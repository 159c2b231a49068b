"""The options that an index has extracted ahead of time."""

from collections.abc import Iterable, Mapping
from pathlib import Path
from typing import NamedTuple

import numpy as np

from preorder.core.compiled import hot
from preorder.core.ragged import Ragged
from preorder.core.scratch import RecordFile
from preorder.core.storage import read_only_view
from preorder.phrases.codebook import Codebook, Spans
from preorder.phrases.orientation import ORIENTATIONS
from preorder.phrases.scoring import OPTION

# What many options have in common is stored once.
_SHAPE = np.dtype(
    [("links", "i8"), ("orientations", f"{2 * ORIENTATIONS}u2"), ("target_length", "i4")]
)
_RECORD = np.dtype([("scores", "4f4"), ("target_start", "i4"), ("form", "i4")])


def phrase_keys(phrases: np.ndarray) -> np.ndarray:
    return phrases["first"].astype(np.int64) << 4 | phrases["length"]


class Stored(NamedTuple):
    keys: np.ndarray  # `phrase_keys` in order, and one that is higher than all
    option_offsets: np.ndarray
    options: np.ndarray
    shapes: np.ndarray

    @staticmethod
    def join(parts: Iterable[tuple[np.ndarray, Ragged]], scratch: Path | None) -> Stored:
        """From keys in rising order, each with its row of options."""
        records, shapes = RecordFile(_RECORD, scratch), Codebook()
        keys, lengths = [], [np.zeros(1, np.int64)]
        for its_keys, rows in parts:
            new, its_shapes = (
                np.empty(len(rows.values), _RECORD),
                np.empty(len(rows.values), _SHAPE),
            )
            for name in OPTION.names or ():
                (its_shapes if name in (_SHAPE.names or ()) else new)[name] = rows.values[name]
            matrix = its_shapes.view(np.int32).reshape(len(new), _SHAPE.itemsize // 4)
            new["form"] = shapes.encode(Spans.of_matrix(matrix))
            keys.append(its_keys)
            lengths.append(rows.lengths)
            records.append(new)
        arrays = (
            np.concatenate([*keys, [np.iinfo(np.int64).max]]),
            np.concatenate(lengths).cumsum(),
            records.mapped(),
            shapes.entries.values.view(_SHAPE),
        )
        return Stored(*map(read_only_view, arrays))

    @staticmethod
    def from_arrays(arrays: Mapping[str, np.ndarray]) -> Stored:
        return Stored(*(arrays[name] for name in Stored._fields))

    def rows(self, phrases: np.ndarray) -> np.ndarray:
        """Negative for a phrase that is not stored."""
        keys = phrase_keys(phrases)
        rows = self.keys.searchsorted(keys)
        return np.where(self.keys[rows] == keys, rows, -1)

    def among(self, rows: np.ndarray, others: Ragged) -> Ragged:
        """The options of these rows, with those of `others` in place of the negative ones."""
        lengths = self.option_offsets[rows + 1] - self.option_offsets[rows]
        lengths[rows < 0] = others.lengths
        options = Ragged.from_lengths(np.empty(lengths.sum(), OPTION), lengths)
        _interleave(self, rows, others, options)
        return options


@hot
def _interleave(stored: Stored, rows: np.ndarray, others: Ragged, options: Ragged) -> None:
    (records, offsets), other = options, 0
    for phrase in range(len(rows)):
        for place in range(offsets[phrase], offsets[phrase + 1]):
            if rows[phrase] < 0:
                records[place], other = others.values[other], other + 1
                continue
            row = stored.option_offsets[rows[phrase]] + place - offsets[phrase]
            new, old = records[place], stored.options[row]
            shape, new.target_start = stored.shapes[old.form], old.target_start
            new.links, new.target_length = shape.links, shape.target_length
            for k in range(len(old.scores)):
                new.scores[k] = old.scores[k]
            for k in range(len(shape.orientations)):
                new.orientations[k] = shape.orientations[k]
