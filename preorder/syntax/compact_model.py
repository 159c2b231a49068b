"""The stored form of a compact parser: Stanza's weights, in eight bits, under Stanza's names."""

from collections.abc import Mapping
from typing import NamedTuple

import numpy as np

from preorder.core.ragged import Ragged
from preorder.core.text import Vocabulary

# Stanza starts every vocabulary with these.
RESERVED = ("<PAD>", "<UNK>", "<EMPTY>", "<ROOT>")
UNKNOWN_ID, ROOT_ID = RESERVED.index("<UNK>"), RESERVED.index("<ROOT>")
WEIGHT_BITS = 7  # and a sign
MAX_WORD_CHARACTERS = 40

Weights = Mapping[str, np.ndarray]


class Vocabularies(NamedTuple):
    """The fields have Stanza's names."""

    word: Vocabulary  # lowercased
    char: Vocabulary
    upos: Vocabulary
    xpos: Vocabulary
    deprel: Vocabulary

    def to_arrays(self) -> dict[str, np.ndarray]:
        return {name: vocabulary.to_array() for name, vocabulary in self._asdict().items()}

    @staticmethod
    def from_arrays(arrays: Mapping[str, np.ndarray]) -> "Vocabularies":
        return Vocabularies(*(Vocabulary.from_array(arrays[name]) for name in Vocabularies._fields))

    def encode(self, forms: list[str]) -> tuple[np.ndarray, Ragged]:
        """Each form's id as a word, and the ids of its characters."""
        ids = self.char.ids
        spellings = Ragged.from_rows(
            [ids.get(character, UNKNOWN_ID) for character in form[:MAX_WORD_CHARACTERS]]
            for form in forms
        )
        return self.word.encode(map(str.lower, forms), UNKNOWN_ID), spellings


def pack(networks: Weights) -> tuple[dict[str, np.ndarray], dict[str, list[int]]]:
    """Round each row to bytes times a power of two. Return two flat arrays, and the shapes."""
    mantissas, exponents = [], []
    for weights in networks.values():
        rows = weights.reshape(len(weights), -1)
        largest = 2**WEIGHT_BITS - 1
        exponent = np.frexp(np.abs(rows).max(axis=1) / largest)[1].clip(min=-30)
        mantissas.append(np.rint(np.ldexp(rows, -exponent[:, None])).astype(np.int8).ravel())
        exponents.append(exponent.astype(np.int8))
    arrays = {"mantissas": np.concatenate(mantissas), "exponents": np.concatenate(exponents)}
    return arrays, {name: list(weights.shape) for name, weights in networks.items()}


def unpack(arrays: Weights, shapes: Mapping[str, list[int]]) -> Weights:
    mantissas = np.split(arrays["mantissas"], np.cumsum([np.prod(s) for s in shapes.values()]))
    exponents = np.split(arrays["exponents"], np.cumsum([s[0] for s in shapes.values()]))
    return {
        name: np.ldexp(values.reshape(shape[0], -1), powers[:, None], dtype="f4").reshape(shape)
        for (name, shape), values, powers in zip(shapes.items(), mantissas, exponents, strict=False)
    }


def part(weights: Weights, module: str) -> Weights:
    """The weights of one module, by their names inside it."""
    prefix = f"{module}."
    return {name.removeprefix(prefix): weights[name] for name in weights if name.startswith(prefix)}
