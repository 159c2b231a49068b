"""What a model's phrases, indexed or stored, say of new text."""

import numpy as np

from preorder.core.graphs import Graphs, chains
from preorder.core.links import TARGET
from preorder.core.ragged import Ragged
from preorder.core.text import Text, Vocabulary
from preorder.decode.inputs import Inputs
from preorder.decode.sources.indexed import source_of
from preorder.phrases.index import PhraseIndex
from preorder.phrases.spelling import Phrases

_TABLE_COUNT = 5  # assumed for a phrase of a stored table, which has no counts
_COMMON_SHARE = 0.001  # of a corpus's words, from which one is a function word
_COMMON_COUNT = 100


def phrase_counts(phrases: Phrases, text: Text) -> np.ndarray:
    """How often each row occurs in the model's corpus."""
    ids = text.ids_in(phrases.source_vocabulary)
    if not isinstance(phrases, PhraseIndex):
        return _TABLE_COUNT * phrases.translates(ids)
    found = phrases.find(ids)
    return found["stop"] - found["first"]


def commonness(phrases: Phrases, words: Vocabulary) -> np.ndarray:
    """For each source word, its frequency: 1 for the least of the function words."""
    size = len(phrases.suffixes.values) if isinstance(phrases, PhraseIndex) else 0
    return phrase_counts(phrases, _one_each(words)) / max(_COMMON_SHARE * size, _COMMON_COUNT)


def word_translations(
    phrases: Phrases, source: Vocabulary, target: Vocabulary
) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
    """Source ids, target ids, and the geometric mean of a link's two phrase probabilities."""
    text, offering = _one_each(source), source_of(phrases)
    inputs = Inputs(text, Graphs(chains(text.sentences.positions())))
    matches = offering.match(inputs, np.zeros(len(source), np.bool_))
    offsets, words, links, values, _ = offering.candidates(inputs, matches)
    options = np.arange(links.row_count).repeat(links.lengths)
    known, numbers = np.unique(
        words.values[words.offsets[options] + links.values[:, TARGET]], return_inverse=True
    )
    targets = target.encode(offering.vocabulary.decode(known.tolist()))[numbers]
    sources = matches.paths.values.repeat(np.diff(offsets))[options]
    affinities = np.exp((values[options, 0] + values[options, 2]) / 2)
    return sources[targets >= 0], targets[targets >= 0], affinities[targets >= 0]


def _one_each(words: Vocabulary) -> Text:
    return Text(Ragged(np.arange(len(words), dtype=np.int32), np.arange(len(words) + 1)), words)
