"""The ARPA text format of back-off n-gram models. Its scores are base-10 logarithms."""

import codecs
import logging
import math
import re
from array import array
from collections.abc import Iterator
from itertools import islice
from pathlib import Path
from typing import NamedTuple

import numpy as np

from preorder.core.errors import LineError, PreorderError
from preorder.core.files import open_bytes, read_lines
from preorder.core.parallel import chunks
from preorder.core.text import Vocabulary
from preorder.lm.model import END_WORD, MARKERS, START_WORD, UNKNOWN_WORD, LanguageModel
from preorder.lm.trie import Level, from_model, to_model

LN_10 = math.log(10)
IMPOSSIBLE = -100.0  # KenLM's score for an absent <unk>; also stands in for minus infinity

# How other toolkits' files start. IRSTLM's text formats look like ARPA, with other numbers.
_COMPILE_LM = "convert it with IRSTLM's `compile-lm --text=yes`"
_OTHER_FORMATS = {
    b"mmap lm ": ("a binary KenLM model", "name the ARPA file that `build_binary` made it from"),
    b"iARPA": ("in IRSTLM's intermediate format, iARPA", _COMPILE_LM),
    b"qARPA": ("in IRSTLM's quantized format, qARPA", "name the model that was quantized"),
    b"blmt": ("a binary IRSTLM model", _COMPILE_LM),
    b"Qblmt": ("a quantized binary IRSTLM model", "name the model that was quantized"),
    b"SRILM_BINARY_NGRAM": ("a binary SRILM model", "convert it with `ngram -lm ... -write-lm`"),
}
_COUNT = re.compile(r"ngram\s+([0-9]{1,3})\s*=\s*([0-9]{1,15})")


class _Section(NamedTuple):
    """The n-grams of one order as the file lists them."""

    words: np.ndarray  # a row of ids for each n-gram
    scores: np.ndarray
    backoffs: np.ndarray
    lines: np.ndarray


def read_arpa(path: Path, scratch: Path | None = None) -> LanguageModel:
    """Read a file, compressed or not. Pruning may have removed any n-gram but a unigram."""
    check_format(path)
    reader = _Reader(path)
    sections = [reader.section(order, count) for order, count in enumerate(reader.header(), 1)]
    reader.expect("\\end\\")
    vocabulary = Vocabulary(word for word in reader.ids if word != "<UNK>")
    levels = list(_levels(path, sections, len(vocabulary)))
    for marker in (START_WORD, END_WORD):
        if np.isnan(levels[0].scores[marker]):
            raise PreorderError(
                f"{path} has no 1-gram {MARKERS[marker]}: estimate it with sentence boundaries"
            )
    if np.isnan(levels[0].scores[UNKNOWN_WORD]):
        logging.getLogger(__name__).warning(
            "%s has no <unk>: unknown words get the log probability %g", path, IMPOSSIBLE
        )
        levels[0].scores[UNKNOWN_WORD] = IMPOSSIBLE * LN_10
    return to_model(vocabulary, levels, scratch=scratch)


def check_format(path: Path) -> None:
    """Refuse a model in another toolkit's own format, from its first bytes alone."""
    with open_bytes(path) as stream:
        start = stream.read(100).removeprefix(codecs.BOM_UTF8).lstrip()
    for magic, (name, fix) in _OTHER_FORMATS.items():
        if start.startswith(magic):
            raise PreorderError(f"{path} is {name}, not an ARPA file: {fix}")


def arpa_lines(model: LanguageModel) -> Iterator[str]:
    levels = list(from_model(model))
    spellings = np.array(model.vocabulary.words, object)
    yield "\\data\\"
    for order, level in enumerate(levels, 1):
        yield f"ngram {order}={len(level.words)}"
    for order, level in enumerate(levels, 1):
        yield from ("", f"\\{order}-grams:")
        template = "{:.7g}\t{}" if order == model.order else "{:.7g}\t{}\t{:.7g}"
        for chunk in chunks(len(level.words), 100_000):
            ngrams = np.arange(chunk.start, chunk.stop)
            scores = (level.scores[ngrams] / LN_10).tolist()
            backoffs = (level.backoffs[ngrams] / LN_10).tolist()
            columns: list[np.ndarray] = []
            for shorter in reversed(levels[:order]):
                columns.insert(0, spellings[shorter.words[ngrams]])
                ngrams = shorter.contexts[ngrams]
            texts = map(" ".join, zip(*columns, strict=True))
            yield from map(template.format, scores, texts, backoffs, strict=True)
    yield from ("", "\\end\\")


class _Reader:
    """A cursor over the lines that are not blank."""

    def __init__(self, path: Path) -> None:
        self.path = path
        self.ids = {word: index for index, word in enumerate(MARKERS)} | {"<UNK>": UNKNOWN_WORD}
        stripped = (line.strip(" \t\r") for line in read_lines(path))
        self.lines = ((number, line) for number, line in enumerate(stripped, 1) if line)
        self.number, self.line = 0, ""

    def header(self) -> list[int]:
        """Skip any preamble, and return how many n-grams each order has."""
        if not any(line == "\\data\\" for _, line in self.lines):
            raise PreorderError(f"{self.path} is not an ARPA file: it has no line \\data\\")
        counts: list[int] = []
        self._advance()
        while (match := _COUNT.fullmatch(self.line)) and int(match[1]) == len(counts) + 1:
            counts.append(int(match[2]))
            self._advance()
        if not counts:
            raise self._error("expected the number of 1-grams, such as 'ngram 1=5000'")
        return counts

    def section(self, order: int, count: int) -> _Section:
        self.expect(f"\\{order}-grams:")
        words, scores, backoffs, lines = array("i"), array("f"), array("f"), array("q")
        for self.number, self.line in islice(self.lines, count):  # noqa: B020
            if self.line[0] == "\\":
                raise self._error(f"the header promises {count} {order}-grams, not {len(lines)}")
            score, ngram, backoff = self._entry(order)
            if order == 1:
                self.ids.setdefault(ngram[0], len(self.ids) - 1)  # <UNK> has no id of its own
            try:
                words.extend(map(self.ids.__getitem__, ngram))
            except KeyError as word:
                raise self._error(f"the word {word} is not among the 1-grams") from None
            scores.append(score)
            backoffs.append(backoff)
            lines.append(self.number)
        self._advance()
        return _Section(np.reshape(words, (-1, order)), *map(np.asarray, (scores, backoffs, lines)))

    def expect(self, heading: str) -> None:
        if self.line != heading:
            raise self._error(f"expected {heading} here, going by the counts in the header")

    def _entry(self, order: int) -> tuple[float, list[str], float]:
        # Only spaces and tabs separate fields: a word may hold any other white space.
        fields = list(filter(None, self.line.replace("\t", " ").split(" ")))
        try:
            score = float(fields[0])
            backoff = float(fields.pop()) if len(fields) == order + 2 else 0.0
        except ValueError:
            score = backoff = math.nan
        if len(fields) != order + 1 or not (score <= 0 and backoff < -IMPOSSIBLE):
            raise self._error(
                f"expected a log probability of 0 or less, a {order}-gram, and perhaps a back-off "
                "weight"
            )
        return score, fields[1:], backoff

    def _advance(self) -> None:
        self.number, self.line = next(self.lines, (self.number, ""))
        if not self.line:
            raise self._error("the file stops before \\end\\: copy or write it again")

    def _error(self, problem: str) -> LineError:
        return LineError(self.path, self.number, problem)


def _levels(path: Path, sections: list[_Section], word_count: int) -> Iterator[Level]:
    """Sort the sections into a trie, adding the prefixes that they lack, with no score."""
    # For the n-grams of each section not yet done: where their first words are in the last level.
    prefixes = [np.zeros(len(section.words), np.int64) for section in sections]
    for column, section in enumerate(sections):
        wanted = [
            prefix * word_count + longer.words[:, column]
            for prefix, longer in zip(prefixes, sections[column:], strict=True)
        ]
        keys = np.unique(np.concatenate(wanted)) if column else np.arange(word_count)
        places, *prefixes = (np.searchsorted(keys, part) for part in wanted)
        first_lines = np.empty(len(keys), np.int64)
        first_lines[places[::-1]] = section.lines[::-1]
        if len(repeats := section.lines[first_lines[places] != section.lines]):
            raise LineError(path, repeats[0], f"this {column + 1}-gram is listed twice")
        scores, backoffs = np.full(len(keys), np.nan, np.float32), np.zeros(len(keys), np.float32)
        scores[places] = section.scores.clip(min=IMPOSSIBLE) * LN_10
        backoffs[places] = section.backoffs.clip(min=IMPOSSIBLE) * LN_10
        contexts, words = (part.astype(np.int32) for part in np.divmod(keys, word_count))
        yield Level(contexts, words, scores, backoffs)
