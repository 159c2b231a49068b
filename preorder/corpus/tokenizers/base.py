"""From a line to tokens. A language only decides how a run without white space is cut."""

import re
import unicodedata
from collections.abc import Callable, Sequence
from importlib import import_module
from typing import NamedTuple

from preorder.core.errors import PreorderError
from preorder.corpus.languages import missing_tokenizer, tokenizer_module
from preorder.corpus.placeholders import SPACE_STAND_IN, split_at_placeholders

# Takes a run and the first character of the next one; returns pieces that spell the run exactly.
Cutter = Callable[[str, str], Sequence[str]]

MAX_RUN = 2000  # characters; MeCab and sacremoses fail or crawl on far longer ones
_BLANKS = r"\s\x00-\x1f\x7f-\x9f\u200b\ufeff\ud800-\udfff"
_BLANK = re.compile(f"[{_BLANKS}]")
_RUN = re.compile(f"([{_BLANKS}]?)([^{_BLANKS}]{{1,{MAX_RUN}}})")


class Tokenized(NamedTuple):
    tokens: list[str]
    glued: list[bool]  # whether each token touches the one before it
    spaced_tags: dict[int, str]  # by position, the true form of tokens with stand-ins for spaces


def split_at_spaces(line: str) -> Tokenized:
    """For text that is already tokenized."""
    tokens = unicodedata.normalize("NFC", line).split()
    return Tokenized(tokens, [False] * len(tokens), {})


class Tokenizer:
    """Safe to share between threads."""

    def __init__(self, language: str, split_hyphens: bool = True) -> None:
        try:
            module = import_module(tokenizer_module(language))
        except ModuleNotFoundError as error:
            raise PreorderError(missing_tokenizer(language)) from error
        self._cut: Cutter = module.create(language, split_hyphens)

    def __call__(self, line: str) -> Tokenized:
        result = Tokenized([], [], {})
        parts = split_at_placeholders(" " + unicodedata.normalize("NFC", line))
        self._add_text(parts[0], result)
        for before, whole, after in zip(parts[::2], parts[1::2], parts[2::2], strict=False):
            token = _BLANK.sub(SPACE_STAND_IN, whole)
            if token != whole:
                result.spaced_tags[len(result.tokens)] = whole
            result.tokens.append(token)
            result.glued.append(not _BLANK.match(before[-1:]))
            self._add_text(after, result)
        return result

    def _add_text(self, text: str, result: Tokenized) -> None:
        tokens, glued, _ = result
        runs = _RUN.findall(text)
        for (blank, run), (_, following) in zip(runs, [*runs[1:], ("", "")], strict=False):
            pieces = self._cut(run, following[:1])
            tokens += pieces
            glued.append(not blank)
            if len(pieces) > 1:
                glued += [True] * (len(pieces) - 1)
