"""An indexed corpus as a source of options."""

from dataclasses import dataclass, replace
from functools import partial

import numpy as np

from preorder.core.compiled import hot, kernel
from preorder.core.integers import wide
from preorder.core.parallel import chunks
from preorder.core.ragged import Ragged
from preorder.core.text import Vocabulary
from preorder.decode.features import Feature
from preorder.decode.inputs import Inputs
from preorder.decode.records import record
from preorder.decode.sources.interface import Candidates, Matches, OptionSource, add_match
from preorder.decode.sources.table import TRANSLATION, TableSource
from preorder.phrases.cells import Corpus
from preorder.phrases.faithfulness import Faithfulness
from preorder.phrases.index import PhraseIndex
from preorder.phrases.spelling import Phrases, spell
from preorder.phrases.stored import Stored, phrase_keys
from preorder.phrases.suffixes import PHRASE, extend

# Of a walk: arcs to try after a phrase, and where that occurs.
_STEP = record(arc="i8", stop="i8", first_place="i8", stop_place="i8")

# A key has a phrase's first place in its low bits, where the decoder's cache looks, then its length
# and its number of places. A phrase with more than fit there is stored, and needs no number.
_LENGTH_SHIFT, _COUNT_SHIFT, _MOST_PLACES = 31, 35, 1 << 20
_PHRASES_AT_ONCE = 10_000


@dataclass(frozen=True)
class IndexSource:
    index: PhraseIndex

    @property
    def features(self) -> tuple[Feature, ...]:
        return (TRANSLATION,)

    @property
    def vocabulary(self) -> Vocabulary:
        return self.index.target_vocabulary

    def match(self, inputs: Inputs, translated: np.ndarray) -> Matches:
        index, arrays = self.index, self.index.arrays
        words = index.source_vocabulary.encode(inputs.words)[inputs.arc_words]
        steps = np.empty(index.settings.max_length, _STEP)
        walk = partial(_walk, arrays.corpus, arrays.suffixes, inputs.successors, words, steps)
        return Matches.collect(walk, 8 * len(words), len(steps))

    def candidates(self, inputs: Inputs, matches: Matches) -> Candidates:
        assert matches.keys is not None
        options, arrays = self.index.options(_phrases(matches.keys)), self.index.arrays
        return Candidates(options.offsets, *spell(arrays.corpus, options, arrays.reordering))


def source_of(phrases: Phrases, guard: Faithfulness | None = None) -> OptionSource:
    """`guard` filters a stored table's options."""
    if isinstance(phrases, PhraseIndex):
        return IndexSource(phrases)
    return TableSource(phrases, guard=guard)


def extracted_for(table: Phrases, inputs: Inputs) -> Phrases:
    """The same phrases, with those of some sentences stored, for decoding them again and again."""
    if not isinstance(table, PhraseIndex):
        return table
    keys = IndexSource(table).match(inputs, np.zeros(0, np.bool_)).keys
    phrases = _phrases(np.unique(np.asarray(keys)))
    phrases = phrases[np.argsort(phrase_keys(phrases))]
    parts = (phrases[rows] for rows in chunks(len(phrases), _PHRASES_AT_ONCE))
    return replace(
        table, stored=Stored.join(((phrase_keys(x), table.options(x)) for x in parts), None)
    )


def places_of(keys: np.ndarray) -> np.ndarray:
    """How often the phrases of these matches occur."""
    return keys >> _COUNT_SHIFT


@kernel
def _phrases(keys: np.ndarray) -> np.ndarray:
    phrases = np.empty(len(keys), PHRASE)
    for row, key in enumerate(keys):
        phrase = phrases[row]
        phrase.first, phrase.length = key & (1 << _LENGTH_SHIFT) - 1, key >> _LENGTH_SHIFT & 15
        phrase.stop = phrase.first + (key >> _COUNT_SHIFT)
    return phrases


@hot
def _walk(
    corpus: Corpus,
    suffixes: Ragged,
    successors: np.ndarray,
    words: np.ndarray,
    steps: np.ndarray,
    found: Matches,
) -> int:
    """Follow the graphs through the suffix array, depth first."""
    count, depth = wide(0), 0
    steps[0].arc, steps[0].stop = -1, len(words)
    while depth >= 0:
        step = steps[depth]
        step.arc += 1
        if step.arc == step.stop:
            depth -= 1
            continue
        word = words[step.arc]
        first, stop = extend(corpus, suffixes, step.first_place, step.stop_place, depth, word)
        if first == stop:
            continue
        key = first | depth + 1 << _LENGTH_SHIFT | min(stop - first, _MOST_PLACES) << _COUNT_SHIFT
        count = add_match(found, count, key, steps[: depth + 1])
        if depth + 1 < len(steps):
            depth += 1
            deeper = steps[depth]
            deeper.arc, deeper.stop = successors[step.arc, 0] - 1, successors[step.arc, 1]
            deeper.first_place, deeper.stop_place = first, stop
    return count
