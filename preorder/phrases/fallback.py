"""One-word pairs from the lexicon, for source words that were never linked on their own."""

from collections.abc import Callable

import numpy as np

from preorder.phrases.aligned import AlignedCorpus
from preorder.phrases.counting import PAIR, Counted
from preorder.phrases.extraction import NOT_A_MASK, Masks
from preorder.phrases.lexicon import NULL, Lexicon
from preorder.phrases.orientation import ORIENTATIONS
from preorder.phrases.scoring import ranks_in_groups


def lexicon_pairs(
    corpus: AlignedCorpus,
    lexicon: Lexicon,
    masks: Masks,
    translated: np.ndarray,
    most: int,
    faithful: Callable[[np.ndarray], np.ndarray],
) -> Counted:
    """The likeliest partners of each source word that `translated` leaves false.

    Counts of links stand in for counts of phrases, and no orientation has been seen. `faithful`
    selects among pairs.
    """
    source, target = lexicon.source, lexicon.target
    entries = np.flatnonzero((source.words != NULL) & (target.words != NULL))
    target_partners = np.bincount(target.words[entries])
    lacking = ~translated & (masks.source == NOT_A_MASK)
    entries = entries[lacking[source.words[entries]]]
    entries = entries[masks.target[target.words[entries]] == NOT_A_MASK]
    merits = source.probabilities[entries] * target.probabilities[entries]
    entries = entries[np.lexsort((target.words[entries], -merits, source.words[entries]))]

    pairs = np.zeros(len(entries), PAIR)
    pairs["source_start"] = _places(corpus.source.values)[source.words[entries]]
    pairs["target_start"] = _places(corpus.target.values)[target.words[entries]]
    pairs["source_length"] = pairs["target_length"] = pairs["links"] = 1
    pairs["count"] = lexicon.counts[entries]
    pairs["target_count"] = target.totals[target.words[entries]]
    pairs["target_partners"] = target_partners[target.words[entries]]
    pairs["inverse_lexical"] = np.log(source.probabilities[entries])
    pairs["direct_lexical"] = np.log(target.probabilities[entries])
    pairs = faithful(pairs)
    pairs = pairs[ranks_in_groups(corpus.source.values[pairs["source_start"]]) < most]
    return Counted(pairs, np.zeros((1, 2 * ORIENTATIONS), np.int32))


def _places(tokens: np.ndarray) -> np.ndarray:
    """Where each word last occurs."""
    places = np.zeros(tokens.max() + 1, np.int32)
    np.maximum.at(places, tokens, np.arange(len(tokens), dtype=np.int32))
    return places
