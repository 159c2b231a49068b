"""The decoder as Python sees it."""

import math
from collections.abc import Callable, Iterator
from queue import Empty, SimpleQueue
from typing import TypeVar

import numpy as np

from preorder.core.compiled import kernel
from preorder.core.errors import PreorderError
from preorder.core.parallel import chunks, map_in_order
from preorder.core.ragged import Ragged
from preorder.core.text import Text
from preorder.decode import records
from preorder.decode.chart import build_chart
from preorder.decode.derivations import Derivations, read_derivations
from preorder.decode.features import LANGUAGE_MODEL, Weights, to_vector
from preorder.decode.nbest import PATHS_PER_TRANSLATION, best_paths
from preorder.decode.options import new_options
from preorder.decode.records import Input, Model, Options
from preorder.decode.search import Search, run
from preorder.decode.settings import MAX_DISTORTION_LIMIT, SearchSettings
from preorder.decode.stack import new_search
from preorder.lm.model import LanguageModel
from preorder.phrases.table import PhraseTable

Result = TypeVar("Result")

_REORDERINGS = {
    "none": records.NO_REORDERING,
    "wbe-msd": records.WORD_BASED,
    "hier-mslr": records.HIERARCHICAL,
}
_CACHED_OPTIONS = 1 << 17
_SENTENCES_PER_TASK = 8


class Decoder:
    """Models, weights and search settings. Any number of threads may use one at once."""

    def __init__(
        self, table: PhraseTable, lm: LanguageModel, weights: Weights, settings: SearchSettings
    ) -> None:
        self.table, self.lm, self.weights = table, lm, to_vector(weights)
        self._model = Model(
            table.arrays,
            lm.automaton,
            lm.encode(table.target_vocabulary.words),
            self.weights,
            _REORDERINGS[table.reordering],
            settings.distortion_limit,
            settings.stack_size,
            _context_gain(settings.stack_size) * abs(self.weights[LANGUAGE_MODEL]),
            max(1, min(settings.table_limit or table.max_options, table.max_options)),
            max(1, min(table.max_source_length, MAX_DISTORTION_LIMIT)),
            max(1, table.max_target_length),
        )
        self._idle_options: SimpleQueue[Options] = SimpleQueue()

    def decode(
        self,
        text: Text,
        graphs: Ragged,
        then: Callable[[int, Derivations], Result],
        nbest: int = 1,
        threads: int = 1,
    ) -> Iterator[Result]:
        """Yield `then(row, translations)` for each sentence, none of which may be empty.

        A graph with more than one path is searched without distortion, whatever the limit.
        """
        _check_fit(text, graphs)
        table_ids = self.table.source_vocabulary.encode(text.vocabulary.words)
        lm_ids = self.lm.encode(text.vocabulary.words)
        monotone = self._model._replace(distortion_limit=0)

        def decode_rows(rows: range) -> list[Result]:
            options = self._borrow_options()
            results = []
            for row in rows:
                source = Input(graphs.row(row), text.sentences.row(row), table_ids, lm_ids)
                model = self._model if len(source.arcs) == len(source.words) else monotone
                results.append(then(row, _decode(model, source, options, nbest)))
            self._idle_options.put(options)
            return results

        for results in map_in_order(decode_rows, chunks(len(text), _SENTENCES_PER_TASK), threads):
            yield from results

    def _borrow_options(self) -> Options:
        try:
            return self._idle_options.get_nowait()
        except Empty:
            return new_options(_CACHED_OPTIONS, self._model.max_target_length)


def _check_fit(text: Text, graphs: Ragged) -> None:
    if graphs.row_count == len(text) and graphs.lengths.all():
        last_positions = np.maximum.reduceat(graphs.values["position"], graphs.offsets[:-1])
        if np.array_equal(last_positions + 1, text.sentences.lengths):
            return
    raise PreorderError("the reordering graphs were made for other sentences")


def _context_gain(stack_size: int) -> float:
    """The most, in nats, by which a good context is assumed to make a phrase likelier.

    It grows with the stack, so that one setting trades time for search errors of both kinds.
    """
    return math.log(stack_size)


@kernel
def _decode(model: Model, source: Input, options: Options, nbest: int) -> Derivations:
    chart, options = build_chart(model, source, options)
    lattice, stack = new_search(chart.length, model.stack_size, nbest > 1)
    search = Search(model, chart, options, lattice, stack)
    run(search)
    tries = nbest * PATHS_PER_TRANSLATION if nbest > 1 else 1
    return read_derivations(search, best_paths(search, nbest, tries))
