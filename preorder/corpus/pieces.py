"""Cutting a long line into pieces that can be translated one by one."""

import unicodedata
from collections.abc import Sequence

from preorder.corpus.casing import SENTENCE_ENDS

_CLAUSE_ENDS = frozenset(",;:、，；：،؛—")


def split_long(tokens: Sequence[str], limit: int) -> list[range]:
    """Cover the tokens with pieces of at most `limit`; no tokens give no pieces.

    Each piece runs to its last sentence end, else its last punctuation, else the limit.
    """
    pieces = []
    start = 0
    while len(tokens) - start > limit:
        stops = range(start + 1, start + limit + 1)
        stop = max(stops, key=lambda stop: (_fitness(tokens, stop), stop))
        pieces.append(range(start, stop))
        start = stop
    return [*pieces, range(start, len(tokens))] if tokens else []


def _fitness(tokens: Sequence[str], stop: int) -> int:
    """How good a cut before `stop` is. Closing brackets and quotes stay with their sentence."""
    if _closes(tokens[stop]) or tokens[stop] in SENTENCE_ENDS:
        return 0
    last = tokens[stop - 1]
    if last in SENTENCE_ENDS or (_closes(last) and stop > 1 and tokens[stop - 2] in SENTENCE_ENDS):
        return 3
    return 2 if last in _CLAUSE_ENDS or _closes(last) else 1


def _closes(token: str) -> bool:
    return len(token) == 1 and unicodedata.category(token) in ("Pe", "Pf")
