"""The one translation of each word that the constraints force, such as a glossary's term."""

from dataclasses import dataclass

import numpy as np

from preorder.core.ragged import Ragged
from preorder.core.text import Vocabulary
from preorder.decode.inputs import Inputs
from preorder.decode.records import NONE, ORIENTATION_SCORES
from preorder.decode.sources.interface import NO_MATCHES, Candidates, Matches


@dataclass(frozen=True)
class Forcing:
    vocabulary: Vocabulary  # which has the words of every forced translation
    features = ()

    def match(self, inputs: Inputs, translated: np.ndarray) -> Matches:
        if not inputs.graphs.constraints:
            return NO_MATCHES
        return Matches.of_arcs(np.flatnonzero(inputs.zones.arcs["is_forced"]))

    def candidates(self, inputs: Inputs, matches: Matches) -> Candidates:
        arcs, (all_arcs, _, constraints) = matches.paths.values, inputs.graphs
        rows, positions = (
            all_arcs.offsets.searchsorted(arcs, "right") - 1,
            all_arcs.values["position"][arcs],
        )
        forced = (
            constraints[row].forced[at]
            for row, at in zip(rows.tolist(), positions.tolist(), strict=True)
        )
        words = Ragged.from_rows(self.vocabulary.encode(each).tolist() or [NONE] for each in forced)
        links = np.column_stack([np.zeros_like(words.values), words.positions().values])
        return Candidates(
            np.arange(len(arcs) + 1),
            words,
            words.with_values(links.astype(np.uint8)),
            np.empty((len(arcs), 0), np.float32),
            np.zeros((len(arcs), ORIENTATION_SCORES), np.float32),
        )
