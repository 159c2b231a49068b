"""Every metric as statistics that add up over sentences, and a score of their totals.

sacreBLEU's methods for statistics have private names, and are what its own paired tests call.
"""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path
from typing import NamedTuple

import numpy as np
from sacrebleu.metrics import BLEU, CHRF

from preorder.core.errors import LineError, PreorderError
from preorder.evaluate import error_rates
from preorder.evaluate.error_rates import Words
from preorder.evaluate.languages import is_unspaced, metric_tokenizer, missing_metric_tokenizer
from preorder.evaluate.nist import nist, nist_statistics
from preorder.evaluate.settings import Metric

_BLEU, _CHRF = BLEU(), CHRF()
_ERROR_COUNTERS = {
    "ter": error_rates.ter_statistics,
    "mwer": error_rates.mwer_statistics,
    "per": error_rates.per_statistics,
}


class Measurement(NamedTuple):
    statistics: np.ndarray  # a row for each sentence
    signature: str


def score(metric: Metric, totals: np.ndarray) -> float:
    match metric:
        case "bleu" | "char-bleu":
            return _BLEU._compute_score_from_stats(totals.tolist()).score
        case "chrf":
            return _CHRF._compute_score_from_stats(totals.tolist()).score
        case "nist":
            return nist(totals)
        case "ter" | "mwer" | "per":
            return error_rates.error_rate(totals)


@dataclass(frozen=True)
class Scorer:
    """Measures translations against the references of one test set."""

    references: Sequence[Sequence[str]]  # a list of lines for each reference file
    language: str
    pretokenized: bool = False
    origin: Path | str = "the test set"  # for messages

    def measure(self, metric: Metric, lines: Sequence[str]) -> Measurement:
        match metric:
            case "bleu":
                return self._by_sacrebleu(self._word_bleu, lines)
            case "char-bleu":
                return self._by_sacrebleu(BLEU(tokenize="char", force=self.pretokenized), lines)
            case "chrf":
                return self._by_sacrebleu(CHRF(), lines)
            case "nist" | "ter" | "mwer" | "per":
                return self._by_words(metric, lines)

    @cached_property
    def _word_bleu(self) -> BLEU:
        tokenizer = metric_tokenizer(self.language, self.pretokenized)
        try:
            return BLEU(tokenize=tokenizer, force=self.pretokenized)
        except RuntimeError as error:
            raise PreorderError(missing_metric_tokenizer(self.language)) from error

    def _by_sacrebleu(self, metric: BLEU | CHRF, lines: Sequence[str]) -> Measurement:
        statistics = metric._extract_corpus_statistics(lines, self.references)
        return Measurement(np.array(statistics, np.float64), str(metric.get_signature()))

    def _by_words(self, metric: Metric, lines: Sequence[str]) -> Measurement:
        split, recipe = self._splitter(metric)
        translations = [split(line) for line in lines]
        references = [[split(line) for line in row] for row in zip(*self.references, strict=True)]
        signature = f"nrefs:{len(self.references)}|{recipe}"
        if metric == "nist":
            return Measurement(nist_statistics(translations, references), signature)
        rows = []
        for number, sentences in enumerate(zip(translations, references, strict=True), 1):
            try:
                rows.append(_ERROR_COUNTERS[metric](*sentences))
            except PreorderError as error:
                raise LineError(self.origin, number, str(error)) from error
        return Measurement(np.array(rows, np.float64), signature)

    def _splitter(self, metric: Metric) -> tuple[Callable[[str], Words], str]:
        """BLEU's words, but for TER sacreBLEU's default where the script has spaces."""
        if metric == "ter" and not is_unspaced(self.language):
            return lambda line: line.lower().split(), "case:lc|tok:tercom"
        tokenize, name = self._word_bleu.tokenizer, self._word_bleu.tokenizer_signature
        if metric == "ter":
            return lambda line: tokenize(line.rstrip()).lower().split(), f"case:lc|tok:{name}"
        return lambda line: tokenize(line.rstrip()).split(), f"case:mixed|tok:{name}"
