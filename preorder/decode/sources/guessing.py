"""Guesses for the words that no other source translates alone."""

from dataclasses import dataclass
from hashlib import blake2b

import numpy as np

from preorder.core.ragged import Ragged
from preorder.core.text import Vocabulary
from preorder.decode.features import Feature
from preorder.decode.inputs import Inputs
from preorder.decode.records import ORIENTATION_SCORES
from preorder.decode.sources.interface import Candidates, Matches
from preorder.decode.sources.table import TRANSLATION
from preorder.unknown.guesser import Guesser

GUESSED = Feature("guessed", (0.0, 0.0))
"""How many words were guessed from known ones, and how many were spelt in the target's letters."""


@dataclass(frozen=True)
class Guessing:
    """A new spelling is offered as a copy, which `LogLinearModel.respelt` then spells."""

    guesser: Guesser
    features = (TRANSLATION, GUESSED)

    @property
    def vocabulary(self) -> Vocabulary:
        return self.guesser.index.target_vocabulary

    def match(self, inputs: Inputs, translated: np.ndarray) -> Matches:
        arcs = np.flatnonzero(~translated)
        arcs = (
            arcs[list(map(self.guesser.may_guess, *_words(inputs, arcs), strict=True))]
            if len(arcs)
            else arcs
        )
        keys = list(map(_key, *_words(inputs, arcs), strict=True))
        return Matches(Matches.of_arcs(arcs).paths, np.array(keys, np.int64))

    def candidates(self, inputs: Inputs, matches: Matches) -> Candidates:
        by_word = self.guesser.guesses(*_words(inputs, matches.paths.values))
        guesses = [guess for own in by_word for guess in own]
        words = Ragged.from_rows(each.words for each in guesses)
        links = np.column_stack([np.zeros_like(words.values), words.positions().values])
        scores = np.log([each.scores for each in guesses]).reshape(-1, TRANSLATION.width)
        is_spelt = np.array([each.method == "spelling" for each in guesses], np.bool_)
        orientations = np.array([each.orientations for each in guesses], np.float32)
        return Candidates(
            np.cumsum([0, *map(len, by_word)]),
            words,
            words.with_values(links.astype(np.uint8)),
            np.column_stack([scores, ~is_spelt, is_spelt]).astype(np.float32),
            orientations.reshape(-1, ORIENTATION_SCORES),
        )


def _words(inputs: Inputs, arcs: np.ndarray) -> tuple[list[str], list[bool]]:
    """Those that the arcs read, and whether each opens its sentence."""
    words = [inputs.words[number] for number in inputs.arc_words[arcs].tolist()]
    return words, (inputs.graphs.arcs.values["position"][arcs] == 0).tolist()


def _key(word: str, opens: bool) -> int:
    """A hash, so wide that no two words share one."""
    digest = blake2b(word.encode(errors="surrogatepass"), digest_size=8).digest()
    return int.from_bytes(digest) >> 2 << 1 | opens
