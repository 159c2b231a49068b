"""Collecting the options of each source, and keeping them for the phrases that recur."""

import numpy as np

from preorder.core.ragged import Ragged
from preorder.decode.inputs import Inputs
from preorder.decode.log_linear import LogLinearModel
from preorder.decode.options import keep_best, new_options, score_options
from preorder.decode.records import Matched, Options, Parameters
from preorder.decode.sources.forced import Forcing
from preorder.decode.sources.interface import Matches

CAPACITY = 1 << 18  # options; with more, only those in use are kept for the next sentences
DIRECTORY_SIZE = 1 << 16  # phrases of each source; of two with one hash, the less used gives way

_KEPT_SHARE = 0.6  # of the capacity, at most
_SLOTS_PER_OPTION = 8  # a guess, to start with
_LISTING = np.dtype([("key", "i8"), ("range", "2i4"), ("uses", "i4")])  # all 0 if it is vacant


class OptionCache:
    """For one thread at a time."""

    def __init__(self, model: LogLinearModel, parameters: Parameters, table_limit: int) -> None:
        self._model, self._parameters, self._table_limit = model, parameters, table_limit
        self.options = new_options(parameters, 2 * CAPACITY, 2 * CAPACITY * _SLOTS_PER_OPTION)
        self._used = np.zeros(2, np.int64)  # rows and slots
        self._directories = np.zeros((len(model.sources), DIRECTORY_SIZE), _LISTING)

    def match(self, inputs: Inputs) -> Matched:
        """The result refers to `options` as they are until the next call."""
        if self._used[0] > CAPACITY:
            self._thin_out()
        translated = np.zeros(len(inputs.arc_words), np.bool_)
        paths, ranges = [], []
        for number, source in enumerate(self._model.sources):
            matches = source.match(inputs, translated)
            if inputs.graphs.constraints and matches.paths.row_count:
                matches = matches.take(
                    inputs.zones.admit(matches.paths, isinstance(source, Forcing))
                )
            if not matches.paths.row_count:
                continue
            found = self._look_up(number, inputs, matches)
            one_word = (matches.paths.lengths == 1) & (found[:, 0] < found[:, 1])
            translated[matches.paths.values[matches.paths.offsets[:-1][one_word]]] = True
            paths.append(matches.paths)
            ranges.append(found)
        tokens = [ngrams.arc_tokens(inputs) for ngrams in self._model.arc_ngrams]
        return Matched(
            inputs.text.sentences,
            inputs.graphs.arcs,
            inputs.arc_values if self._model.arc_features else np.empty((len(translated), 0)),
            np.array(tokens, np.int32).reshape(len(tokens), len(translated)),
            *inputs.zones,
            Ragged.concatenate(paths) if paths[1:] else paths[0],
            np.concatenate(ranges),
        )

    def _thin_out(self) -> None:
        """Keep the most used of the phrases that came again, at the start of the options."""
        listings = self._directories.reshape(-1)
        used = np.flatnonzero(listings["uses"])
        used = used[np.argsort(-listings["uses"][used], kind="stable")]
        used = used[np.diff(listings["range"][used]).cumsum() <= _KEPT_SHARE * CAPACITY]
        used = used[np.argsort(listings["range"][used, 0])]
        kept = listings[used]
        self._used[:], self._directories = 0, np.zeros(self._directories.shape, _LISTING)
        kept["range"] = self._keep(self.options, kept["range"].astype(np.int64))
        kept["uses"] //= 2
        self._directories.reshape(-1)[used] = kept

    def _look_up(self, source: int, inputs: Inputs, matches: Matches) -> np.ndarray:
        """The first and the stop of each match's options."""
        if matches.keys is None:
            return self._add(source, inputs, matches)
        keys, firsts, places = np.unique(matches.keys + 1, return_index=True, return_inverse=True)
        directory, hashes = self._directories[source], keys % DIRECTORY_SIZE
        listings = directory[hashes]
        is_new = listings["key"] != keys
        ranges = listings["range"].astype(np.int64)
        ranges[is_new] = self._add(source, inputs, matches.take(firsts[is_new]))
        is_listed = ~is_new | (listings["uses"] == 0)
        listings["key"], listings["range"] = keys, ranges
        listings["uses"] += ~is_new
        directory[hashes[is_listed]] = listings[is_listed]
        return ranges[places]

    def _add(self, source: int, inputs: Inputs, matches: Matches) -> np.ndarray:
        if matches.paths.row_count == 0:
            return np.empty((0, 2), np.int64)
        candidates = self._model.candidates(source, inputs, matches)
        scored = score_options(self._parameters, candidates)
        self._make_room(scored)
        return self._keep(
            scored, np.column_stack([candidates.offsets[:-1], candidates.offsets[1:]])
        )

    def _keep(self, scored: Options, ranges: np.ndarray) -> np.ndarray:
        counts = ranges[:, 1] - ranges[:, 0]
        if self._table_limit:
            counts = np.minimum(counts, self._table_limit)
        stops, best = self._used[0] + counts.cumsum(), np.empty(counts.max(initial=0), np.int64)
        keep_best(scored, ranges, best, self.options, self._used)
        return np.column_stack([stops - counts, stops])

    def _make_room(self, more: Options) -> None:
        old, (rows, slots) = self.options, self._used.tolist()
        all_rows, all_slots = rows + len(more.records), slots + len(more.words)
        if all_rows > len(old.records) or all_slots > len(old.words):
            new = self.options = new_options(self._parameters, 2 * all_rows, 2 * all_slots)
            new.records[:rows], new.values[:rows] = old.records[:rows], old.values[:rows]
            new.orientations[:rows] = old.orientations[:rows]
            new.words[:slots], new.tokens[:, :slots] = old.words[:slots], old.tokens[:, :slots]
