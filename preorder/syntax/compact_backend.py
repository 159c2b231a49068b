"""Running a compact parser on arrays, with neither Stanza nor PyTorch."""

from pathlib import Path

import numpy as np

from preorder.core.parallel import chunks
from preorder.core.ragged import Ragged
from preorder.core.storage import Stored
from preorder.core.text import Text
from preorder.core.trees import Trees
from preorder.networks.linear import Linear
from preorder.networks.weights import Weights, part, unpack
from preorder.syntax.biaffine import Classifier, best_heads
from preorder.syntax.compact_model import RESERVED, ROOT_ID, UNKNOWN_ID, Vocabularies
from preorder.syntax.encoders import SentenceEncoder, SpellingEncoder

_BATCH_WORDS = 1500
_BATCH_SPELLINGS = 256


class Backend:
    """It stays on the CPU whatever `gpu` says."""

    block_size = 2000  # sentences that share the work on their words' spellings
    cutter = None

    def __init__(self, folder: Path, stored: Stored, gpu: bool) -> None:
        self._vocabularies = Vocabularies.from_arrays(stored.arrays)
        weights = unpack(stored.arrays, stored.details["shapes"])
        self._tagger = _Tagger(part(weights, "tagger"))
        self._parser = _ArcScorer(part(weights, "parser"))

    def parse(self, text: Text) -> Trees:
        used, forms = np.unique(text.sentences.values, return_inverse=True)
        words, spellings = self._vocabularies.encode(text.vocabulary.decode(used))
        # The root is one more form, after the real ones.
        words = np.append(words, ROOT_ID)
        spellings = Ragged.concatenate([spellings, Ragged.from_rows([[ROOT_ID]])])
        for_tagger = self._tagger.embed(words, spellings)
        for_parser = self._parser.embed(words, spellings)
        heads, tags, fine_tags, labels = np.empty((4, len(forms)), np.int32)
        places = text.sentences.with_values(np.arange(len(forms)))
        for rows in _batches(text.sentences.lengths):
            batch = places.take(rows)
            at = batch.values
            sentences = batch.with_values(forms[at])
            tags[at], fine_tags[at] = self._tagger.tag(for_tagger, sentences)
            heads[at], labels[at] = self._parser.attach(
                for_parser, sentences, tags[at], fine_tags[at]
            )
        return Trees(
            places.with_values(heads),
            Text(places.with_values(tags), self._vocabularies.upos),
            Text(places.with_values(fine_tags), self._vocabularies.xpos),
            Text(places.with_values(labels), self._vocabularies.deprel),
        )


class _Network:
    def __init__(self, weights: Weights, encoder: str) -> None:
        self._weights = weights
        self._spell = SpellingEncoder(weights)
        self._encode = SentenceEncoder(weights, encoder)

    def embed(self, words: np.ndarray, spellings: Ragged) -> np.ndarray:
        """For each form, its word's vector and then its spelling's."""
        order = np.argsort(spellings.lengths)
        batches = chunks(len(order), _BATCH_SPELLINGS)
        spelt = np.vstack([self._spell(spellings.take(order[batch])) for batch in batches])
        return np.hstack([self._weights["word_emb.weight"][words], spelt[np.argsort(order)]])


class _Tagger(_Network):
    def __init__(self, weights: Weights) -> None:
        super().__init__(weights, "taggerlstm")
        self._hidden = Linear.named(weights, "upos_hid")
        self._classify = Linear.named(weights, "upos_clf")
        self._fine_hidden = Linear.named(weights, "tag_hid.xpos")
        fine = part(weights, "tag_clf.xpos.W_bilin")
        # Each universal tag's embedding is multiplied in once, so a word has only to name its tag.
        given = _with_ones(weights["upos_emb.weight"])
        by_tag = np.einsum("cij,tj->itc", fine["weight"][len(RESERVED) :], given)
        self._classify_finely = Classifier(by_tag, fine["bias"][len(RESERVED) :])
        self._one_hot = np.eye(len(given), dtype=np.float32)

    def tag(self, vectors: np.ndarray, forms: Ragged) -> tuple[np.ndarray, np.ndarray]:
        distinct, rows = np.unique(forms.values, return_inverse=True)
        states = self._encode(vectors[distinct], forms.with_values(rows))
        scores = self._classify(np.maximum(self._hidden(states), 0))
        tags = scores[:, len(RESERVED) :].argmax(axis=1) + len(RESERVED)
        fine_tags = self._classify_finely(_features(self._fine_hidden, states), self._one_hot[tags])
        return tags, fine_tags + len(RESERVED)


class _ArcScorer(_Network):
    def __init__(self, weights: Weights) -> None:
        super().__init__(weights, "parserlstm")
        self._dependent = Linear.named(weights, "unlabeled.W1")
        self._head = Linear.named(weights, "unlabeled.W2")
        # Applied to the head, because only that way do the stored rows become outputs.
        self._offer = Linear(weights["unlabeled.scorer.W_bilin.weight"][:, :, 0])
        self._label_dependent = Linear.named(weights, "deprel.W1")
        self._label_head = Linear.named(weights, "deprel.W2")
        labels = part(weights, "deprel.scorer.W_bilin")
        self._label = Classifier(labels["weight"], labels["bias"])

    def attach(
        self, vectors: np.ndarray, forms: Ragged, tags: np.ndarray, fine_tags: np.ndarray
    ) -> tuple[np.ndarray, np.ndarray]:
        """Each word's head and label. The last of the forms' `vectors` is the root's."""
        root = len(vectors) - 1
        starts = forms.offsets[:-1]
        rooted = Ragged.from_lengths(np.insert(forms.values, starts, root), forms.lengths + 1)
        is_word = rooted.values != root
        columns = rooted.values, *(np.insert(x, starts, ROOT_ID) for x in (tags, fine_tags))
        sizes = [column.max() + 1 for column in columns]
        distinct, rows = np.unique(np.ravel_multi_index(columns, sizes), return_inverse=True)
        inputs = self._inputs(vectors, *np.unravel_index(distinct, sizes))
        states = self._encode(inputs, rooted.with_values(rows))

        offered = self._offer(_features(self._head, states))
        heads = best_heads(_features(self._dependent, states), offered, rooted)
        labels = self._label(
            _features(self._label_dependent, states[is_word]),
            _features(self._label_head, states[(rooted.row_starts() + heads)[is_word]]),
        )
        return heads[is_word] - 1, labels + len(RESERVED)

    def _inputs(
        self, vectors: np.ndarray, forms: np.ndarray, tags: np.ndarray, fine_tags: np.ndarray
    ) -> np.ndarray:
        weights, is_root = self._weights, forms == len(vectors) - 1
        words, spellings = np.hsplit(vectors[forms], [weights["word_emb.weight"].shape[1]])
        lemmas = weights["lemma_emb.weight"][np.where(is_root, ROOT_ID, UNKNOWN_ID)]
        classes = weights["upos_emb.weight"][tags] + weights["xpos_emb.weight"][fine_tags]
        return np.hstack([words, lemmas, classes, spellings])


def _features(layer: Linear, states: np.ndarray) -> np.ndarray:
    return _with_ones(np.maximum(layer(states), 0))


def _with_ones(vectors: np.ndarray) -> np.ndarray:
    return np.hstack([vectors, np.ones((len(vectors), 1), np.float32)])


def _batches(lengths: np.ndarray) -> list[np.ndarray]:
    rows = np.argsort(lengths)
    return np.split(rows, np.flatnonzero(np.diff(np.cumsum(lengths[rows]) // _BATCH_WORDS)) + 1)
