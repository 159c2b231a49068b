"""The decoder as Python sees it: collect options, search, and rescore."""

import math
from collections.abc import Callable, Iterable, Iterator
from itertools import repeat
from queue import Empty, LifoQueue

import numpy as np

from preorder.core.errors import PreorderError
from preorder.core.graphs import Graphs
from preorder.core.parallel import chunks, map_in_order
from preorder.core.text import Text
from preorder.decode.derivations import Derivations
from preorder.decode.features import Weights
from preorder.decode.inputs import Inputs
from preorder.decode.log_linear import DISTORTION, REORDERING, LogLinearModel
from preorder.decode.ngrams import ngram_record
from preorder.decode.option_cache import OptionCache
from preorder.decode.records import NGRAM_MODEL, Parameters
from preorder.decode.rescoring import RESCORED, NBestList
from preorder.decode.sentence import decode_sentence
from preorder.decode.settings import GRAPHS_ARE_MONOTONE, SearchSettings
from preorder.decode.sources.table import TRANSLATION
from preorder.phrases.orientation import REORDERINGS

_FEWEST_PER_TASK, _MOST_PER_TASK = 16, 64  # sentences; no result depends on their number

# In nats. The margins grow with the stack, so that one setting trades time for all search errors.
_LEAST_BEAM, _BEAM_PER_HYPOTHESIS = 2.25, 0.05
_CONTEXT_GAIN = 0.8  # times the log of the stack's size
_HOLE_COST, _HOLE_JUMPS = 0.65, 0.7

_OTHER_SENTENCES = "the reordering graphs were made for other sentences"


class Decoder:
    """A model, its weights and search settings. Any number of threads may use one at once."""

    def __init__(self, model: LogLinearModel, weights: Weights, settings: SearchSettings) -> None:
        self.model, self.weights, self.settings = model, model.features.vector(weights), settings
        self._parameters = _parameters(model, self.weights, settings)
        self._idle_caches: LifoQueue[OptionCache] = LifoQueue()

    def decode[Result](
        self,
        text: Text,
        graphs: Graphs,
        then: Callable[[int, Derivations], Result],
        nbest: int = 1,
        threads: int = 1,
    ) -> Iterator[Result]:
        """Yield `then(row, translations)` for each sentence, none of which may be empty."""
        self._check(text, graphs)
        searched = max(nbest, RESCORED) if self.model.rescorers else nbest

        def decode_rows(rows: range) -> list[Result]:
            cache, part = self._borrow_cache(), text.take(rows)
            matched = cache.match(Inputs(part, graphs.take(rows)))
            found: Iterable[Derivations] = (
                decode_sentence(self._parameters, matched, cache.options, place, searched)
                for place in range(len(rows))
            )
            if self.model.rescorers:
                found = self._rescored(part, list(found), nbest)
            results = list(map(then, rows, found, strict=True))
            self._idle_caches.put(cache)
            return results

        size = min(max(len(text) // (8 * threads), _FEWEST_PER_TASK), _MOST_PER_TASK)
        for results in map_in_order(decode_rows, chunks(len(text), size), threads):
            yield from results

    def scores(self, derivations: Derivations) -> np.ndarray:
        return (derivations.features * self.weights).sum(axis=1)

    def _rescored(self, text: Text, found: list[Derivations], count: int) -> list[Derivations]:
        lists = list(map(NBestList, text, found, repeat(self.model.vocabulary)))
        for rescorer in self.model.rescorers:
            columns = self.model.features.columns(rescorer.feature)
            for each, values in zip(found, rescorer.values(lists), strict=True):
                each.features[:, columns] = np.reshape(values, (-1, len(columns)))
        return [x.take(np.argsort(-self.scores(x), kind="stable")[:count]) for x in found]

    def _check(self, text: Text, graphs: Graphs) -> None:
        arcs, lengths = graphs.arcs, text.sentences.lengths
        if arcs.row_count != len(text) or not arcs.lengths.all():
            raise PreorderError(_OTHER_SENTENCES)
        if (np.maximum.reduceat(arcs.values["position"], arcs.offsets[:-1]) + 1 != lengths).any():
            raise PreorderError(_OTHER_SENTENCES)
        if self.settings.distortion_limit and (arcs.lengths != lengths).any():
            raise PreorderError(GRAPHS_ARE_MONOTONE)

    def _borrow_cache(self) -> OptionCache:
        """The last one returned, so that a burst of threads does not leave many to be filled."""
        try:
            return self._idle_caches.get_nowait()
        except Empty:
            return OptionCache(self.model, self._parameters, self.settings.table_limit)


def _parameters(model: LogLinearModel, weights: np.ndarray, settings: SearchSettings) -> Parameters:
    columns, ngrams = model.features.columns, [*model.option_ngrams, *model.arc_ngrams]
    its_columns = columns(*(each.feature for each in ngrams))
    rows = map(
        ngram_record, (each.lm for each in ngrams), weights[its_columns], its_columns, strict=True
    )
    option_weights = weights[its_columns[: len(model.option_ngrams)]]
    gains = _CONTEXT_GAIN * math.log(settings.stack_size) * np.abs(option_weights)
    nat = float(np.abs([*weights[columns(TRANSLATION)], *option_weights]).sum())  # of every model
    caution = (settings.stack_size + 25) / (settings.stack_size + 125)  # from a fifth, towards 1
    return Parameters(
        weights=weights,
        ngrams=np.array(list(rows), NGRAM_MODEL),
        option_ngrams=len(model.option_ngrams),
        option_columns=columns(*model.option_features),
        arc_columns=columns(*model.arc_features),
        orientation_column=int(columns(REORDERING)[0]),
        distortion_column=int(columns(DISTORTION)[0]),
        reordering=REORDERINGS[model.table.reordering],
        distortion_limit=settings.distortion_limit,
        stack_size=settings.stack_size,
        context_gain=float(gains.sum()),
        further_gain=float(gains[1:].sum()),
        longer_gain=float(gains[0] * caution),
        beam=nat * (_LEAST_BEAM + settings.stack_size * _BEAM_PER_HYPOTHESIS),
        hole_cost=nat * _HOLE_COST * (1 - caution),
        hole_jumps=_HOLE_JUMPS * (1 - caution),
    )
