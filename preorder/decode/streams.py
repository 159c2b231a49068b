"""The n-gram models of a log-linear model, each with the stream of tokens that it reads."""

from abc import ABC, abstractmethod
from functools import cache

import numpy as np

from preorder.core.compiled import hot
from preorder.core.errors import PreorderError
from preorder.core.key_table import find_slot
from preorder.core.links import SOURCE, TARGET
from preorder.core.ragged import Ragged
from preorder.core.text import Vocabulary
from preorder.decode.features import Feature
from preorder.decode.inputs import Inputs
from preorder.decode.pairs import PhrasePairs
from preorder.decode.records import NONE
from preorder.lm.model import UNKNOWN_WORD, LanguageModel
from preorder.lm.target_tags import TargetTagModel
from preorder.lm.tuple_model import TupleIds, TupleModel
from preorder.phrases.tuples import tuple_key, tuple_stops


class NgramModel:
    """Its value is the log probability of a translation's stream, with the end of the sentence."""

    def __init__(self, name: str, lm: LanguageModel, start: float) -> None:
        self.feature, self.lm = Feature(name, (start,)), lm


class OptionNgrams(NgramModel, ABC):
    """A model whose stream is written by the translation options."""

    @abstractmethod
    def tokens(self, pairs: PhrasePairs) -> Ragged:
        """For each pair, int32 ids of `lm`."""


class WordNgrams(OptionNgrams):
    def __init__(self, name: str, lm: LanguageModel, start: float = 0.1) -> None:
        super().__init__(name, lm, start)
        self._known = cache(_no_ids)

    def tokens(self, pairs: PhrasePairs) -> Ragged:
        return self.encode(pairs.target, pairs.vocabulary, pairs.copied)

    def encode(self, target: Ragged, vocabulary: Vocabulary, copied: list[str]) -> Ragged:
        """`copied` has the word that each NONE in `target` stands for."""
        known = self._known(vocabulary)
        ids = known.take(target.values)
        if len(new := np.flatnonzero(ids == NONE)):
            words = np.unique(target.values[new])
            known[words] = self._word_ids(vocabulary.decode(words.tolist()))
            ids[new] = known[target.values[new]]
        if copied:
            ids[target.values == NONE] = self._copy_ids(copied)
        return target.with_values(ids)

    def _word_ids(self, words: list[str]) -> np.ndarray:
        return self.lm.encode(words)

    def _copy_ids(self, words: list[str]) -> np.ndarray:
        return self.lm.encode(words)


def _no_ids(vocabulary: Vocabulary) -> np.ndarray:
    """A word is looked up when it is first met. NONE indexes the one more at the end."""
    return np.append(np.full(len(vocabulary), NONE, np.int32), np.int32(UNKNOWN_WORD))


class ClassNgrams(WordNgrams):
    """Reads each target word's class or tag. A copied word has that of an unknown one."""

    def __init__(self, name: str, model: TargetTagModel, start: float = 0.1) -> None:
        super().__init__(name, model.lm, start)
        self._model = model

    def _word_ids(self, words: list[str]) -> np.ndarray:
        return self._model.encode(words)[:-1]

    def _copy_ids(self, words: list[str]) -> np.ndarray:
        return self._model.encode([])


class TupleNgrams(OptionNgrams):
    """Reads the tuples that a pair's own links cut it into.

    Tuples are known by word ids, so the model's first table must be from the same prepared corpus.
    `source_words` is that table's vocabulary.
    """

    def __init__(
        self, name: str, model: TupleModel, source_words: Vocabulary, start: float = 0.15
    ) -> None:
        super().__init__(name, model.lm, start)
        self._tuple_ids, self._source_words = model.tuple_ids, source_words

    def tokens(self, pairs: PhrasePairs) -> Ragged:
        source = pairs.source.ids_in(self._source_words)
        tuples = Ragged(np.empty_like(source.values), np.zeros_like(source.offsets))
        _cut(self._tuple_ids, source, pairs.target, pairs.links, tuples)
        return tuples.with_values(tuples.values[: tuples.offsets[-1]])


class SourceTagNgrams(NgramModel):
    """Reads the source's tags in the order in which their words are translated."""

    def __init__(self, name: str, lm: LanguageModel, start: float = 0.1) -> None:
        super().__init__(name, lm, start)

    def arc_tokens(self, inputs: Inputs) -> np.ndarray:
        if (tags := inputs.graphs.tags) is None:
            raise PreorderError("the source-tag model needs reordering graphs made with tags")
        return self.lm.encode(tags.vocabulary.words)[tags.sentences.values[inputs.arc_words]]


@hot
def _cut(known: TupleIds, sources: Ragged, targets: Ragged, links: Ragged, tuples: Ragged) -> None:
    count = 0
    for row in range(len(tuples.offsets) - 1):
        source = sources.values[sources.offsets[row] : sources.offsets[row + 1]]
        target = targets.values[targets.offsets[row] : targets.offsets[row + 1]]
        its_links, starts = links.values[links.offsets[row] : links.offsets[row + 1]], (0, 0)
        while starts[SOURCE] < len(source):
            stops = tuple_stops(its_links, starts, (len(source), len(target)))
            key = tuple_key(
                source[starts[SOURCE] : stops[SOURCE]], target[starts[TARGET] : stops[TARGET]]
            )
            tuples.values[count] = known.ids[find_slot(known.keys, key)]
            starts, count = stops, count + 1
        tuples.offsets[row + 1] = count
