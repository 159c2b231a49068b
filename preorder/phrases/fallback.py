"""One-word pairs from the lexicon, for source words that were never linked on their own."""

import numpy as np

from preorder.core.ragged import Ragged
from preorder.phrases.codebook import Spans
from preorder.phrases.counting import PAIR
from preorder.phrases.essential_words import Equivalents
from preorder.phrases.faithfulness import FIRM_COUNT, KEEP
from preorder.phrases.index import PhraseIndex
from preorder.phrases.lexicon import NULL, Lexicon


class Fallback:
    def __init__(
        self, lexicon: Lexicon, equivalents: Equivalents | None, target_places: np.ndarray
    ) -> None:
        """`target_places` has a cell of each target word."""
        self._lexicon, self._equivalents, self._places = lexicon, equivalents, target_places
        sources, targets = lexicon.words()
        self._partners = np.bincount(targets[(sources != NULL) & (targets != NULL)])

    def pairs(self, index: PhraseIndex, words: np.ndarray) -> Ragged:
        """A row for each word, of its likeliest partners.

        Counts of links stand in for counts of phrases, and no orientation has been seen.
        """
        lexicon, (rows, entries) = self._lexicon, self._entries(index, words)
        (sources, targets), counts = lexicon.words(entries), lexicon.counts[entries]
        pairs = np.zeros(len(entries), PAIR)
        pairs["source_start"] = index.suffixes.values[index.suffixes.offsets[sources]]
        pairs["target_start"] = self._places[targets]
        pairs["source_length"] = pairs["target_length"] = pairs["links"] = 1
        pairs["seen"], pairs["verdict"] = counts, KEEP
        pairs["target_weight"] = lexicon.target_totals[targets]
        pairs["target_partners"] = self._partners[targets]
        pairs["inverse_lexical"], pairs["direct_lexical"] = np.log(lexicon.probabilities(entries))
        pairs["weight"] = lexicon.weights[entries]
        pairs["mean_weight"] = pairs["heaviest"] = pairs["weight"] / counts
        return Ragged(pairs, rows.searchsorted(np.arange(len(words) + 1)))

    def _entries(self, index: PhraseIndex, words: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
        """For each entry that is kept, the row of its word and its number."""
        lexicon, lowest = self._lexicon, (words.astype(np.int64) - NULL << 32) - NULL
        firsts, stops = (lexicon.keys.searchsorted(x) for x in (lowest, lowest + (1 << 31)))
        own = Ragged.from_lengths(np.repeat(np.arange(len(words)), stops - firsts), stops - firsts)
        rows, entries = own.values, firsts[own.values] + own.positions().values
        sources, targets = lexicon.words(entries)
        kept = (index.masks[0][sources] == 0) & (index.masks[1][targets] == 0)
        if self._equivalents:
            kept &= self._equivalents.keep(sources, targets)
        if index.guard:
            first, second = (Spans.of_matrix(side.reshape(-1, 1)) for side in (sources, targets))
            kept &= index.guard.allows(first, second, lexicon.counts[entries] >= FIRM_COUNT)
        rows, entries = rows[kept], entries[kept]
        entries = entries[np.lexsort((-np.multiply(*lexicon.probabilities(entries)), rows))]
        best = np.arange(len(rows)) - rows.searchsorted(rows) < index.settings.lexicon_options
        return rows[best], entries[best]
