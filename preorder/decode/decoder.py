"""The decoder as Python sees it."""

import math
from collections.abc import Callable, Iterator
from queue import Empty, SimpleQueue
from typing import TypeVar

import numpy as np

from preorder.core.compiled import kernel
from preorder.core.errors import PreorderError
from preorder.core.graphs import Graphs
from preorder.core.parallel import chunks, map_in_order
from preorder.core.ragged import Ragged
from preorder.core.text import Text
from preorder.decode import records
from preorder.decode.chart import build_chart
from preorder.decode.derivations import Derivations, read_derivations
from preorder.decode.features import NGRAMS, TARGET_TAGS, TUPLES, WORDS, Weights, to_vector
from preorder.decode.models import Models
from preorder.decode.nbest import PATHS_PER_TRANSLATION, best_paths
from preorder.decode.options import new_options
from preorder.decode.records import Input, Model, Options
from preorder.decode.search import Search, run
from preorder.decode.settings import GRAPHS_ARE_MONOTONE, MAX_DISTORTION_LIMIT, SearchSettings
from preorder.decode.stack import new_search
from preorder.decode.tuple_model import TupleIds

Result = TypeVar("Result")

_REORDERINGS = {
    "none": records.NO_REORDERING,
    "wbe-msd": records.WORD_BASED,
    "hier-mslr": records.HIERARCHICAL,
}
_CACHED_OPTIONS = 1 << 17
_SENTENCES_PER_TASK = 8
_OTHER_SENTENCES = "the reordering graphs were made for other sentences"


class Decoder:
    """Models, weights and search settings. Any number of threads may use one at once."""

    def __init__(self, models: Models, weights: Weights, settings: SearchSettings) -> None:
        self.models, self.weights = models, to_vector(weights)
        table, words = models.table, models.table.target_vocabulary.words
        gains = _context_gain(settings.stack_size) * np.abs(self.weights[NGRAMS:])
        nothing = np.zeros(1, np.int32)
        self._model = Model(
            table.arrays,
            tuple((ngrams or models.lm).automaton for ngrams in models.ngrams),
            tuple(ngrams is not None for ngrams in models.ngrams),
            models.lm.encode(words),
            models.target_tags.encode(words) if models.target_tags else nothing,
            models.tuples.tuple_ids if models.tuples else TupleIds(np.empty(0, np.int64), nothing),
            self.weights,
            _REORDERINGS[table.reordering],
            settings.distortion_limit,
            settings.stack_size,
            gains[WORDS] + gains[TUPLES] + gains[TARGET_TAGS],
            gains[TUPLES] + gains[TARGET_TAGS],
            max(1, min(settings.table_limit or table.max_options, table.max_options)),
            max(1, min(table.max_source_length, MAX_DISTORTION_LIMIT)),
            max(1, table.max_target_length),
        )
        self._idle_options: SimpleQueue[Options] = SimpleQueue()

    def decode(
        self,
        text: Text,
        graphs: Graphs,
        then: Callable[[int, Derivations], Result],
        nbest: int = 1,
        threads: int = 1,
    ) -> Iterator[Result]:
        """Yield `then(row, translations)` for each sentence, none of which may be empty."""
        arcs, tags = self._checked_arcs(text, graphs), self._tag_ids(text, graphs)
        table_ids = self.models.table.source_vocabulary.encode(text.vocabulary.words)
        lm_ids = self.models.lm.encode(text.vocabulary.words)

        def decode_rows(rows: range) -> list[Result]:
            options = self._borrow_options()
            results = []
            for row in rows:
                words = text.sentences.row(row)
                source = Input(arcs.row(row), words, table_ids, lm_ids, tags.row(row))
                results.append(then(row, _decode(self._model, source, options, nbest)))
            self._idle_options.put(options)
            return results

        for results in map_in_order(decode_rows, chunks(len(text), _SENTENCES_PER_TASK), threads):
            yield from results

    def _checked_arcs(self, text: Text, graphs: Graphs) -> Ragged:
        arcs, lengths = graphs.arcs, text.sentences.lengths
        if arcs.row_count != len(text) or not arcs.lengths.all():
            raise PreorderError(_OTHER_SENTENCES)
        if (np.maximum.reduceat(arcs.values["position"], arcs.offsets[:-1]) + 1 != lengths).any():
            raise PreorderError(_OTHER_SENTENCES)
        if self._model.distortion_limit and (arcs.lengths != lengths).any():
            raise PreorderError(GRAPHS_ARE_MONOTONE)
        return arcs

    def _tag_ids(self, text: Text, graphs: Graphs) -> Ragged:
        if self.models.source_tags is None:
            return text.sentences  # never read
        if graphs.tags is None:
            raise PreorderError("the source-tag model needs reordering graphs made with tags")
        ids = self.models.source_tags.encode(graphs.tags.vocabulary.words)
        return graphs.tags.sentences.with_values(ids[graphs.tags.sentences.values])

    def _borrow_options(self) -> Options:
        try:
            return self._idle_options.get_nowait()
        except Empty:
            return new_options(self._model, _CACHED_OPTIONS)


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
