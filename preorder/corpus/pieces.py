"""Cutting a long line into pieces that can be translated one by one."""

import re
import unicodedata
from collections.abc import Sequence

from preorder.corpus.casing import SENTENCE_ENDS

# A line without the white space around it, which a translation of running text keeps.
LINE_TEXT = re.compile(r"\S(?:[^\n]*\S)?")

_SENTENCE_END = 3  # the best fitness
_CLAUSE_ENDS = frozenset(",;:、，；：،؛—")


def split_long(tokens: Sequence[str], limit: int) -> list[range]:
    """Cover the tokens with pieces of at most `limit`; no tokens give no pieces.

    A longer line is cut at every sentence end, since a parser expects one sentence. A sentence that
    is still too long is cut at its last punctuation, or else at the limit.
    """
    if len(tokens) <= limit:
        return [range(len(tokens))] if tokens else []
    ends = [stop for stop in range(1, len(tokens)) if _fitness(tokens, stop) == _SENTENCE_END]
    pieces, start = [], 0
    for end in [*ends, len(tokens)]:
        while start < end:
            stop = end
            if end - start > limit:
                stops = range(start + 1, start + limit + 1)
                stop = max(stops, key=lambda stop: (_fitness(tokens, stop), stop))
            pieces.append(range(start, stop))
            start = stop
    return pieces


def _fitness(tokens: Sequence[str], stop: int) -> int:
    """How good a cut before `stop` is. Closing brackets and quotes stay with their sentence."""
    if _closes(tokens[stop]) or tokens[stop] in SENTENCE_ENDS:
        return 0
    last = tokens[stop - 1]
    if last in SENTENCE_ENDS or (_closes(last) and stop > 1 and tokens[stop - 2] in SENTENCE_ENDS):
        return _SENTENCE_END
    return 2 if last in _CLAUSE_ENDS or _closes(last) else 1


def _closes(token: str) -> bool:
    return len(token) == 1 and unicodedata.category(token) in ("Pe", "Pf")
