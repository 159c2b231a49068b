"""The contextual preorderer as it runs once trained: no parser, and no PyTorch.

A bidirectional LSTM reads the sentence, every pair of words is scored for swapping, and a search
finds the bracketing that gains most. All sums are exact or in a fixed order, so a sentence's order
never depends on its batch.
"""

from collections.abc import Sequence
from pathlib import Path

import numpy as np

from preorder.classes.features import WordFeatures
from preorder.classes.model import WordClasses
from preorder.core import storage
from preorder.core.parallel import chunks, map_in_order
from preorder.core.ragged import Ragged
from preorder.core.text import Text, Vocabulary
from preorder.networks.layers import LstmStack
from preorder.networks.linear import Linear
from preorder.networks.weights import Packed, pack, part, unpack
from preorder.reorder.contextual.bracketing import best_bracketings, best_of_each_draw
from preorder.reorder.contextual.enclosures import enclosures
from preorder.reorder.contextual.pairs import PairScores, Roles, score_pairs
from preorder.reorder.interface import Draws, Source

PRETRAINED = "pretrained.weight"  # a student's further embeddings

_KIND = storage.Kind("contextual preorderer", version=2)
_SENTENCES_PER_CHUNK = 200
_DRAWS_AT_ONCE = 32


class ContextualModel:
    def __init__(
        self,
        word_features: WordFeatures,
        packed: Packed,
        pretrained: Vocabulary | None = None,
        swap_cost: float = 0,
    ) -> None:
        """The weights are named as in the PyTorch module.

        `pretrained` are the words whose vectors a student has from its teacher. `swap_cost` is
        taken from the gain of each two words that are inverted.
        """
        self.word_features, self._packed, self.pretrained = word_features, packed, pretrained
        self.swap_cost = swap_cost
        self.parameters = weights = unpack(*packed)
        self._embeddings = weights["embedding.weight"]
        self._layers = LstmStack(part(weights, "layers"))
        self._roles = Linear.named(weights, "roles")

    def word_pair_gains(self, source: Source, rows: range) -> Ragged:
        """The crossings that inverting two words should save, as in `crossings.word_pair_gains`."""
        return _first_draw(self._score(source.words.take(rows)).expected_gains(self.swap_cost))

    def swap_probabilities(self, sentence: Source) -> np.ndarray:
        length = len(sentence.words.sentences.values)
        log_odds = self._score(sentence.words).log_odds.values.reshape(length, length)
        return np.triu((1 + np.tanh(log_odds / 2)) / 2, 1)

    def spans(self, source: Source) -> np.ndarray:
        """The words that the search is to keep together."""
        return enclosures(source.words)

    def orders(self, source: Source, threads: int = 1) -> Ragged:
        def search(rows: range) -> Ragged:
            gains, part = self.word_pair_gains(source, rows), source.take(rows)
            return best_bracketings(gains, part.words.sentences, self.spans(part))

        parts = chunks(len(source), _SENTENCES_PER_CHUNK) or [range(0)]
        return Ragged.concatenate(list(map_in_order(search, parts, threads)))

    def draw_orders(self, source: Source, noise: np.ndarray) -> Draws:
        """The noise goes on the gaps' votes, so that all the pairs of a bracket change together."""
        roles, sentences = self._encode(source.words), source.words.sentences
        columns, spans = sentences.positions().values % noise.shape[1], self.spans(source)
        parts = (noise[draws].T[columns] for draws in chunks(len(noise), _DRAWS_AT_ONCE))
        gains = (
            score_pairs(roles, sentences, each).expected_gains(self.swap_cost) for each in parts
        )
        orders = np.concatenate([best_of_each_draw(each, sentences, spans) for each in gains])
        noiseless = score_pairs(roles, sentences).expected_gains(self.swap_cost)
        return Draws(orders, _first_draw(noiseless))

    def save(self, path: Path) -> None:
        arrays = self._packed.arrays | self.word_features.classes.to_arrays()
        if self.pretrained is not None:
            arrays["pretrained"] = self.pretrained.to_array()
        details = {"word_count": self.word_features.word_count, "shapes": self._packed.shapes}
        storage.save(path, _KIND, arrays, details | {"swap_cost": self.swap_cost})

    def _score(self, text: Text) -> PairScores:
        if len(text.sentences.values) == 0:
            nothing = np.zeros((0, 1), np.float32)
            return PairScores(text.sentences.with_values(nothing), nothing.ravel())
        return score_pairs(self._encode(text), text.sentences)

    def _encode(self, text: Text) -> Roles:
        return Roles.split(self._roles(self._layers(self._embed(text), text.sentences)))

    def _embed(self, text: Text) -> np.ndarray:
        used, tokens = np.unique(text.sentences.values, return_inverse=True)
        words = text.vocabulary.decode(used.tolist())
        features = self.word_features.features(words)
        vectors = np.asarray(sum(self._embeddings[column] for column in features.T))
        if self.pretrained is not None:
            vectors += self.parameters[PRETRAINED][pretrained_rows(self.pretrained, words)]
        return vectors[tokens]


def pretrained_rows(pretrained: Vocabulary, words: Sequence[str]) -> np.ndarray:
    """Counted from 1. Any other word has `ABSENT`."""
    return pretrained.encode(map(str.lower, words)) + 1


def _first_draw(gains: Ragged) -> Ragged:
    return gains.with_values(gains.values[:, 0])


def load(path: Path) -> ContextualModel:
    return ContextualModel(*load_parts(path))


def load_parts(path: Path) -> tuple[WordFeatures, Packed, Vocabulary | None, float]:
    arrays, details = storage.load(path, _KIND)
    word_features = WordFeatures(WordClasses.from_arrays(arrays), details["word_count"])
    if storage.version_of(path) == 1:  # whose weights were not rounded yet
        return word_features, pack({name: x for name, x in arrays.items() if "." in name}), None, 0
    pretrained = Vocabulary.from_array(arrays["pretrained"]) if "pretrained" in arrays else None
    return word_features, Packed(arrays, details["shapes"]), pretrained, details["swap_cost"]
