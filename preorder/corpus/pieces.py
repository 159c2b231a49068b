"""Cutting a text into pieces that can be translated one by one."""

import re
import unicodedata
from bisect import bisect_right
from collections.abc import Iterator, Sequence
from itertools import pairwise
from typing import NamedTuple

from preorder.core.constraints import Constraints
from preorder.corpus.casing import SENTENCE_ENDS
from preorder.corpus.sentence import Sentence
from preorder.messages.masks import CLOSING_TAG, MASKS
from preorder.messages.patterns import Kind, fields_in_order

_CLAUSE_ENDS = frozenset(",;:、，；：،؛—")
_UNSPACED_ENDS = frozenset("。！？")
_MOST_CLOSERS = 4  # brackets, quotes and tags after a sentence's stop
_LONGEST_ASIDE = 20  # tokens in brackets, whose stops end no sentence
_BEFORE_NUMBER = re.compile("[A-Za-z][a-z]{0,2}")  # as in `Vol. 2`
_ABBREVIATION = re.compile("[B-DF-HJ-NP-TV-XZ][b-df-hj-np-tv-xz]{1,3}|Co|Inc|aka|approx|ca|cf")


class Piece(NamedTuple):
    """A run of tokens. One with atoms and no words, such as `%s: %s`, is copied as it is."""

    extent: range
    positions: Sequence[int]  # what the models see: no end of a span, and one token of a term
    constraints: Constraints | None = None  # on those, counted from 0
    is_plain: bool = True  # whether the decoder's words need no restoring


def cut(sentence: Sentence, limit: int) -> list[Piece]:
    """Cover the tokens with pieces of at most `limit`.

    A text is cut at every sentence end, so that no word crosses one. A sentence that is still too
    long is cut at its last punctuation, or else at the limit. A span that holds a cut is cut at
    both of its ends too, so those stay where they are.
    """
    count = len(sentence.tokens)
    ends = [] if sentence.is_whole and count <= limit else _sentence_ends(sentence)
    if count <= limit and not (
        ends or sentence.atoms or sentence.terms or sentence.layout or sentence.stray
    ):
        return [Piece(range(count), range(count))] if count else []
    walls = {place for place, atom in sentence.atoms.items() if atom.is_block}
    cuts = {0, count, *ends, *(sentence.layout.breaks if sentence.layout else ())}
    cuts.update(start + 1 for start, stop in sentence.spans.items() if stop == start + 1)
    inner = sorted({*cuts, *walls, *(wall + 1 for wall in walls)})
    inner = [0, *(stop for part in pairwise(inner) for stop in _stops(sentence, *part, limit))]
    for start, stop in sentence.spans.items():
        if inner[bisect_right(inner, start)] <= stop:
            walls |= {start, stop}
    hidden = walls | sentence.ends
    hidden.update(at for last, term in sentence.terms.items() for at in range(term.first, last))
    bounds = pairwise(sorted({*inner, *walls, *(wall + 1 for wall in walls)}))
    return [_piece(sentence, range(*bound), hidden) for bound in bounds]


def _piece(sentence: Sentence, extent: range, hidden: set[int]) -> Piece:
    atoms = [(at, sentence.atoms[at]) for at in extent if at in sentence.atoms]
    terms = [(at, sentence.terms[at]) for at in extent if at in sentence.terms]
    positions = [at for at in extent if at not in hidden]
    if not (atoms or terms or sentence.stray) and len(positions) == len(extent):
        return Piece(extent, extent)
    words = (sentence.words[at] for at in positions)
    if not (terms or any(word not in MASKS and any(map(str.isalnum, word)) for word in words)):
        return Piece(extent, (), None, False)

    def index(position: int) -> int:
        """Of the first token that the models see from there on."""
        return bisect_right(positions, position - 1)

    spans = {range(index(at), index(sentence.spans[at])) for at in extent if at in sentence.spans}
    # An end of a span that has a field goes by the word next to it inside.
    ordered = {
        index(at) - (atom.kind == Kind.CLOSING and at in hidden)
        for at, atom in atoms
        if fields_in_order(atom.text)
        or (atom.kind in (Kind.OPENING, Kind.CLOSING) and at not in hidden)
    }
    constraints = Constraints(
        sorted((span for span in spans if 0 < len(span) < len(positions)), key=len, reverse=True),
        sorted(ordered) if len(ordered) > 1 else (),
        {index(at): term.words for at, term in terms},
    )
    return Piece(extent, positions, constraints if any(constraints) else None, False)


def _stops(sentence: Sentence, start: int, end: int, limit: int) -> Iterator[int]:
    while end - start > limit:
        stops = range(start + 1, start + limit + 1)
        yield (start := max(stops, key=lambda stop: (_fitness(sentence, stop), stop)))
    yield end


def _fitness(sentence: Sentence, stop: int) -> int:
    """How good a cut before `stop` is. Closing brackets and quotes stay with their clause."""
    if _closes(sentence, stop) or sentence.words[stop] in SENTENCE_ENDS:
        return 0
    return 2 if sentence.words[stop - 1] in _CLAUSE_ENDS or _closes(sentence, stop - 1) else 1


def _sentence_ends(sentence: Sentence) -> list[int]:
    """Where further sentences start. None does inside brackets or a forced term."""
    words = sentence.words
    if SENTENCE_ENDS.isdisjoint(words[:-1]):
        return []
    held = {at for last, term in sentence.terms.items() for at in range(term.first + 1, last + 1)}
    opened = None
    for place, word in enumerate(words):
        if word == ")" and opened is not None and place - opened <= _LONGEST_ASIDE:
            held.update(range(opened + 1, place + 1))
        opened = place if word == "(" else None if word == ")" else opened
    return [at for at in range(1, len(words)) if at not in held and _ends_sentence(sentence, at)]


def _ends_sentence(sentence: Sentence, stop: int) -> bool:
    last, tokens = stop - 1, sentence.tokens
    while last and stop - last <= _MOST_CLOSERS and _closes(sentence, last):
        last -= 1
    mark = sentence.words[last]
    if mark not in SENTENCE_ENDS or not _fitness(sentence, stop):
        return False
    if mark == "." and last == stop - 1 > 0 and _is_abbreviation(tokens[last - 1], tokens[stop]):
        return False
    goes_on = tokens[stop][0].islower() and not tokens[0].islower()
    return mark in _UNSPACED_ENDS or not (sentence.glued[stop] or goes_on)


def _is_abbreviation(word: str, following: str) -> bool:
    """The tokenizer keeps the stop on those that it lists. These are others, such as `Mt. Fuji`."""
    is_reference = following[0].isdigit() and _BEFORE_NUMBER.fullmatch(word)
    return bool(is_reference or _ABBREVIATION.fullmatch(word))


def _closes(sentence: Sentence, position: int) -> bool:
    word = sentence.words[position]
    if len(word) > 1:
        return word == CLOSING_TAG
    return unicodedata.category(word) in ("Pe", "Pf") or (
        word in "\"'" and sentence.glued[position]
    )
