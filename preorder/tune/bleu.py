"""BLEU on integers, fast enough for every entry of every n-best list.

The units are the models' own words, or their characters. Statistics add up over sentences.
"""

from collections.abc import Iterable, Sequence
from typing import NamedTuple

import numpy as np

from preorder.core.compiled import hot, inline, kernel, subroutine
from preorder.core.hashing import mix
from preorder.core.ragged import Ragged
from preorder.core.text import Text
from preorder.decode.derivations import Derivations
from preorder.decode.records import NONE, record

ORDER = 4
# Columns: matches for each order, n-grams for each order, and the closest reference length.
MATCHES, TOTALS, REFERENCE_LENGTH, STATISTIC_COUNT = 0, ORDER, 2 * ORDER, 2 * ORDER + 1

_NGRAM = record(key="i8", allowed="i4", seen="i4", seen_in="i4")


class _Spellings(NamedTuple):
    targets: Ragged  # units of each word of the phrase table
    sources: Ragged  # units of each source word, for copies


class BleuScorer:
    """Scores translations of `source` against its references."""

    def __init__(
        self,
        source: Text,
        references: Sequence[Sequence[Sequence[str]]],
        targets: Iterable[str],
        characters: bool,
    ) -> None:
        """`references[i]` lists the references of line `i`, each a list of words."""
        units: dict[str, int] = {}

        def number(words: Sequence[str]) -> list[int]:
            parts = "".join(words) if characters else words
            return [units.setdefault(part, len(units)) for part in parts]

        def spell(word: str) -> list[int]:
            """Units that no reference has need not be told apart."""
            return [units.get(part, len(units)) for part in (word if characters else [word])]

        self._source = source.sentences
        self._references = [Ragged.from_rows(map(number, each)) for each in references]
        self._spellings = _Spellings(
            Ragged.from_rows(map(spell, targets)),
            Ragged.from_rows(map(spell, source.vocabulary.words)),
        )

    def spell(self, row: int, derivations: Derivations) -> Ragged:
        """The units of each translation of this row of the source."""
        return _spell(self._spellings, self._source.row(row), derivations)

    def statistics(self, line: int, translations: Ragged) -> np.ndarray:
        """A row of statistics for each spelt translation of a line."""
        return count_matches(translations, self._references[line])


@hot
def bleu(statistics: np.ndarray) -> float:
    """From 0 to 100, with sacreBLEU's default smoothing for an order without matches."""
    if statistics[MATCHES] == 0 or statistics[TOTALS + ORDER - 1] == 0:
        return 0.0
    log_precision, stand_in = 0.0, 1.0
    for n in range(ORDER):
        if statistics[MATCHES + n] == 0:
            stand_in /= 2
        log_precision += np.log(max(statistics[MATCHES + n], stand_in) / statistics[TOTALS + n])
    log_brevity = min(0.0, 1 - statistics[REFERENCE_LENGTH] / statistics[TOTALS])
    return 100 * np.exp(log_brevity + log_precision / ORDER)


@kernel
def count_matches(translations: Ragged, references: Ragged) -> np.ndarray:
    size = 8
    while size < 2 * ORDER * len(references.values):
        size *= 2
    ngrams = np.zeros(size, _NGRAM)
    statistics = np.zeros((len(translations.offsets) - 1, STATISTIC_COUNT), np.int32)
    _count(translations, references, ngrams, statistics)
    return statistics


@subroutine
def _count(
    translations: Ragged, references: Ragged, ngrams: np.ndarray, statistics: np.ndarray
) -> None:
    for row in range(len(references.offsets) - 1):
        stop = references.offsets[row + 1]
        for start in range(references.offsets[row], stop):
            key = 0
            for end in range(start, min(start + ORDER, stop)):
                key = mix(key, references.values[end])
                ngram = ngrams[_slot(ngrams, key)]
                ngram.key = key
                ngram.seen, ngram.seen_in = ngram.seen + 1 if ngram.seen_in == ~row else 1, ~row
                ngram.allowed = max(ngram.allowed, ngram.seen)

    for row in range(len(statistics)):
        first, stop = translations.offsets[row], translations.offsets[row + 1]
        for start in range(first, stop):
            key = 0
            for end in range(start, min(start + ORDER, stop)):
                key = mix(key, translations.values[end])
                ngram = ngrams[_slot(ngrams, key)]
                if ngram.allowed == 0:
                    break
                ngram.seen, ngram.seen_in = ngram.seen + 1 if ngram.seen_in == row else 1, row
                statistics[row, MATCHES + end - start] += ngram.seen <= ngram.allowed
        for n in range(ORDER):
            statistics[row, TOTALS + n] = max(0, stop - first - n)
        statistics[row, REFERENCE_LENGTH] = _closest_length(references, stop - first)


@inline
def _slot(ngrams: np.ndarray, key: int) -> int:
    slot = key & (len(ngrams) - 1)
    while ngrams[slot].allowed and ngrams[slot].key != key:
        slot = (slot + 1) & (len(ngrams) - 1)
    return slot


@inline
def _closest_length(references: Ragged, length: int) -> int:
    closest = references.offsets[1]
    for row in range(1, len(references.offsets) - 1):
        other = references.offsets[row + 1] - references.offsets[row]
        if (abs(other - length), other) < (abs(closest - length), closest):
            closest = other
    return closest


@kernel
def _spell(spellings: _Spellings, source: np.ndarray, derivations: Derivations) -> Ragged:
    offsets = np.zeros(len(derivations.lengths) + 1, np.int64)
    values = np.empty(0, np.int32)
    _write_units(spellings, source, derivations, values, offsets)
    values = np.empty(offsets[-1], np.int32)
    _write_units(spellings, source, derivations, values, offsets)
    return Ragged(values, offsets)


@subroutine
def _write_units(
    spellings: _Spellings,
    source: np.ndarray,
    derivations: Derivations,
    values: np.ndarray,
    offsets: np.ndarray,
) -> None:
    """Set the offsets, and as many values as there is room for."""
    count = 0
    for row in range(len(derivations.lengths)):
        for i in range(derivations.lengths[row]):
            target = derivations.targets[row, i]
            units, word = spellings.targets, target.word
            if word == NONE:
                units, word = spellings.sources, source[target.source]
            for unit in range(units.offsets[word], units.offsets[word + 1]):
                if count < len(values):
                    values[count] = units.values[unit]
                count += 1
        offsets[row + 1] = count
