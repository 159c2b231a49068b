"""The trained joint model, in NumPy: its scores of linked translations, and its stored form."""

from collections.abc import Sequence
from pathlib import Path
from typing import NamedTuple

import numpy as np

from preorder.classes.features import WORD, WordFeatures
from preorder.classes.model import WordClasses
from preorder.core import storage
from preorder.core.links import SOURCE, TARGET
from preorder.core.text import Text
from preorder.joint.events import EDGE, HISTORY, JUMPS, Linked, distinct, jump_kinds
from preorder.joint.pointing import Pointers, slot_scores
from preorder.joint.words import slots_of, with_edge
from preorder.networks.layers import LstmStack, split_units
from preorder.networks.linear import Linear
from preorder.networks.weights import Weights, pack, part, unpack

KIND = "joint model"
KEY_SIZE, KEY_SCALE = 64, 0.25
_SIDES = "source", "target"


def source_sizes(hidden: int) -> list[int]:
    """What a source word gives as an event's slot, as its last one and as the one before; its key;
    and its logit for being chosen again."""
    return [hidden, hidden, hidden, KEY_SIZE, 1]


def context_sizes(hidden: int) -> list[int]:
    """What a context gives to the word; its query; and its logits for each kind of jump and for
    choosing any slot again."""
    return [hidden, KEY_SIZE, JUMPS, 1]


class Translations(NamedTuple):
    """Of one source."""

    words: Sequence[str]  # what the ids in `linked` stand for, from 1
    linked: Linked


class _Direction:
    def __init__(self, weights: Weights, backward: bool) -> None:
        self._source, self._history, self._context, self._output = (
            Linear.named(weights, name) for name in ("source", "history", "context", "output")
        )
        self._jumps, self._backward = weights["jumps.weight"], backward

    def scores(
        self, states: np.ndarray, words: np.ndarray, priors: np.ndarray, linked: Linked
    ) -> np.ndarray:
        """For each translation, the log probabilities of its words and of its slots."""
        hidden, all_events = self._jumps.shape[1], linked.events(self._backward)
        now, last, before, keys, revisits = split_units(self._source(states), source_sizes(hidden))
        histories = self._history(words).reshape(len(words), HISTORY, hidden)

        firsts, contexts = distinct(all_events.values["context_key"])
        seen = all_events.values[firsts]
        context = last[seen["last"]] + before[seen["before"]]
        for back in range(HISTORY):
            context += histories[seen["history"][:, back], back]
        np.maximum(context, 0, out=context)
        mixed, queries, by_jump, revisit = split_units(
            self._context(context), context_sizes(hidden)
        )
        jumps = jump_kinds(len(states) - 2)
        pointers = Pointers(queries, by_jump, revisit[:, 0], seen["last"])
        slots = slot_scores(pointers, keys * KEY_SCALE, revisits[:, 0], jumps, all_events, contexts)

        firsts, numbers = distinct(all_events.values["key"])
        events, its = all_events.values[firsts], contexts[firsts]
        context += mixed
        units = context[its]
        units += now[events["slot"]]
        units += self._jumps[jumps[events["last"], events["slot"]]]
        vectors = self._output(np.maximum(units, 0, out=units))
        logits = np.einsum("ij,ij->i", vectors, words[events["word"]]) + priors[events["word"]]
        logits[events["word"] == EDGE] = 0
        return np.array([np.add.reduceat(logits[numbers], all_events.offsets[:-1]), slots])


class JointModel:
    """Any number of threads may use one at once."""

    def __init__(
        self,
        word_features: Sequence[WordFeatures],
        arrays: Weights,
        shapes: dict[str, list[int]],
    ) -> None:
        self.word_features, self._arrays, self._shapes = word_features, arrays, shapes
        weights = unpack(arrays, shapes)
        self._embeddings = [weights[f"embeddings.{side}.weight"] for side in (SOURCE, TARGET)]
        self._layers = LstmStack(part(weights, "layers"))
        self._fertility = Linear.named(weights, "fertility")
        self._directions = [
            _Direction(part(weights, f"directions.{number}"), bool(number)) for number in range(2)
        ]

    @staticmethod
    def of(
        word_features: Sequence[WordFeatures], priors: np.ndarray, parameters: Weights
    ) -> JointModel:
        """`parameters` are named as in the PyTorch module, and get rounded to eight bits."""
        arrays, shapes = pack(parameters)
        return JointModel(word_features, arrays | {"priors": priors}, shapes)

    def encode(self, sources: Text) -> list[np.ndarray]:
        """For each sentence, a row for each slot."""
        sources = sources.compact()
        slots = slots_of(sources.sentences)
        words = self._embed(SOURCE, sources.vocabulary.words)[0][slots.values]
        return np.split(self._layers(words, slots) + np.tile(words, 2), slots.offsets[1:-1])

    def scores(self, states: np.ndarray, translations: Translations) -> np.ndarray:
        """For each translation of an encoded source, the log probabilities of its words and of
        their slots, as the mean of the two directions, and that of the source's fertilities."""
        (words, features), linked = self._embed(TARGET, translations.words), translations.linked
        priors = self._arrays["priors"][features[:, WORD]]
        forward, backward = (x.scores(states, words, priors, linked) for x in self._directions)
        logits, counts = self._fertility(states[1:-1]), linked.fertilities().values
        logits -= np.logaddexp.reduce(logits, axis=1, keepdims=True)
        fertility = logits[np.arange(len(logits)), counts.reshape(-1, len(logits))].sum(axis=1)
        return np.column_stack([*(forward + backward) / 2, fertility])

    def _embed(self, side: int, words: Sequence[str]) -> tuple[np.ndarray, np.ndarray]:
        features = with_edge(self.word_features[side], words)
        return self._embeddings[side][features.T].sum(axis=0), features

    def save(self, path: Path) -> None:
        arrays = dict(self._arrays)
        for side, own in zip(_SIDES, self.word_features, strict=True):
            arrays |= {f"{side}.{name}": x for name, x in own.classes.to_arrays().items()}
        counts = [each.word_count for each in self.word_features]
        storage.save(path, KIND, arrays, {"word_counts": counts, "shapes": self._shapes})

    @staticmethod
    def load(path: Path) -> JointModel:
        arrays, details = storage.load(path, KIND)
        classes = (WordClasses.from_arrays(part(arrays, side)) for side in _SIDES)
        word_features = list(map(WordFeatures, classes, details["word_counts"], strict=True))
        return JointModel(word_features, arrays, details["shapes"])
