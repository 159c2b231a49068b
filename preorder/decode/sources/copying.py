"""The last source of options: a word that no other translates alone may be copied."""

import numpy as np

from preorder.core.ragged import Ragged
from preorder.core.text import Vocabulary
from preorder.decode.features import Feature
from preorder.decode.inputs import Inputs
from preorder.decode.records import NONE, ORIENTATION_SCORES
from preorder.decode.sources.interface import Candidates, Matches

# As in Moses. The weight is never tuned, so a word is copied only where no phrase can cover it.
_PENALTY = -100.0


class Copying:
    features = (Feature("copied", (1.0,), fixed=(0,)),)
    vocabulary = Vocabulary([])

    def match(self, inputs: Inputs, translated: np.ndarray) -> Matches:
        return Matches.of_arcs(np.flatnonzero(~translated))

    def candidates(self, inputs: Inputs, matches: Matches) -> Candidates:
        count = matches.paths.row_count
        one_each = np.arange(count + 1)
        return Candidates(
            one_each,
            Ragged(np.full(count, NONE, np.int32), one_each),
            Ragged(np.zeros((count, 2), np.uint8), one_each),
            np.full((count, 1), _PENALTY, np.float32),
            np.zeros((count, ORIENTATION_SCORES), np.float32),
        )
