"""The NIST score (Doddington 2002): matching n-grams count by how informative they are.

Case counts, as with `mteval -c`. Without that option, mteval lowercases both sides.
"""

import math
from collections import Counter
from collections.abc import Sequence
from functools import reduce
from itertools import chain
from operator import or_

import numpy as np

Words = Sequence[str]
Ngram = tuple[str, ...]

_ORDER = 5
# Columns: the matches' information for each order, n-grams for each order, mean reference length.
_INFORMATION, _TOTALS, _REFERENCE_LENGTH = 0, _ORDER, 2 * _ORDER
_BREVITY = math.log(0.5) / math.log(2 / 3) ** 2  # two thirds of the length halves the score


def nist_statistics(
    translations: Sequence[Words], references: Sequence[Sequence[Words]]
) -> np.ndarray:
    """`references[i]` lists sentence `i`'s. Information is estimated on all of them together."""
    reference_ngrams = [[_ngrams(words) for words in each] for each in references]
    counts = Counter(chain.from_iterable(chain.from_iterable(reference_ngrams)))
    counts[()] = sum(map(len, chain.from_iterable(references)))
    rows = []
    for words, own, own_ngrams in zip(translations, references, reference_ngrams, strict=True):
        allowed = reduce(or_, map(Counter, own_ngrams))
        matches = Counter(filter(allowed.__contains__, _ngrams(words))) & allowed
        information = [0.0] * _ORDER
        for ngram, count in matches.items():
            information[len(ngram) - 1] += count * math.log2(counts[ngram[:-1]] / counts[ngram])
        totals = [max(0, len(words) - n) for n in range(_ORDER)]
        rows.append([*information, *totals, sum(map(len, own)) / len(own)])
    return np.array(rows)


def nist(totals: np.ndarray) -> float:
    if not totals[_INFORMATION]:
        return 0.0
    gain = totals[_INFORMATION:_TOTALS] / np.maximum(totals[_TOTALS:_REFERENCE_LENGTH], 1)
    length_ratio = min(1.0, totals[_TOTALS] / totals[_REFERENCE_LENGTH])
    return float(gain.sum()) * math.exp(_BREVITY * math.log(length_ratio) ** 2)


def _ngrams(words: Words) -> list[Ngram]:
    tails = [words[n:] for n in range(_ORDER)]
    return [*chain.from_iterable(zip(*tails[:n], strict=False) for n in range(1, _ORDER + 1))]
