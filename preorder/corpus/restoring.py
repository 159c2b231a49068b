"""Putting a piece's atoms, terms and the ends of its spans among the decoder's phrases."""

from collections import defaultdict
from collections.abc import Sequence
from typing import NamedTuple

import regex

from preorder.corpus.pieces import Piece
from preorder.corpus.sentence import OutputWord, Sentence
from preorder.messages.masks import MASKS

_CONTENT = regex.compile(r"\w{4}|[\d\p{Han}\p{Katakana}]")  # what no particle has
_PLACE_KEEPER = OutputWord("", None)  # for a phrase with no words


class Segment(NamedTuple):
    """A phrase pair, with the sentence's positions."""

    source: list[int]
    words: list[OutputWord]


def restore(sentence: Sentence, piece: Piece, segments: list[Segment]) -> list[Segment]:
    """The search has kept to the piece's constraints, so each span's phrases stand together."""
    return with_ends(sentence, piece, [_with_copies(sentence, each) for each in segments])


def _with_copies(sentence: Sentence, segment: Segment) -> Segment:
    source, words = segment
    if term := sentence.terms.get(source[0]):
        return Segment([*range(term.first, source[0] + 1)], [OutputWord(None, source[0])])
    words, waiting = words.copy(), [at for at in source if at in sentence.atoms]
    waiting = [at for at in waiting if OutputWord(None, at) not in words]
    # An atom takes the place of its own word where that is linked to it, or else anywhere.
    for needs_link in (True, False):
        for position in waiting.copy():
            for place, (word, linked) in enumerate(words):
                if word == sentence.words[position] and (linked == position or not needs_link):
                    words[place] = OutputWord(None, position)
                    waiting.remove(position)
                    break
    for position in waiting:  # a plural's count, which the table spells otherwise
        linked_places = (place for place, each in enumerate(words) if each.source == position)
        place = next(linked_places, len(words))
        words[place : place + 1] = [OutputWord(None, position)]
    kept = [
        OutputWord(word, None if word and linked in sentence.atoms else linked)
        for word, linked in words
        if word not in MASKS and not (word and any(each in word for each in sentence.stray))
    ]
    return Segment(source, kept)


def _core(sentence: Sentence, words: list[OutputWord]) -> Sequence[int]:
    """The places of a phrase's words but for particles and punctuation that translate nothing."""

    def counts(word: str | None, source: int | None) -> bool:
        if word is None or _CONTENT.search(word):
            return True
        return source is not None and _is_word(word) == _is_word(sentence.words[source])

    return [place for place, word in enumerate(words) if counts(*word)] or range(len(words))


def _is_word(token: str) -> bool:
    return any(map(str.isalnum, token))


def with_ends(sentence: Sentence, piece: Piece, segments: list[Segment]) -> list[Segment]:
    """Each span's ends go around its phrases, leaving out a particle at either edge."""
    spans = [(at, sentence.spans[at]) for at in piece.extent if at in sentence.spans]
    if not spans:
        return segments
    segments = [Segment(source, words or [_PLACE_KEEPER]) for source, words in segments]
    anchors = [
        (source[-1], (number, place))
        for number, (source, words) in enumerate(segments)
        for place in _core(sentence, words)
    ]
    before: dict[tuple[int, int], list[int]] = defaultdict(list)
    after: dict[tuple[int, int], list[int]] = defaultdict(list)
    for start, stop in spans:
        inside = [place for position, place in anchors if start < position < stop]
        if len(inside) == len(anchors):
            inside = [(0, 0), (len(segments) - 1, len(segments[-1].words) - 1)]
        before[inside[0]].append(start)
        after[inside[-1]].insert(0, stop)
    restored = []
    for number, (source, words) in enumerate(segments):
        result = Segment(source.copy(), [])
        for place, word in enumerate(words):
            opening, closing = before.get((number, place), []), after.get((number, place), [])
            result.words.extend(OutputWord(None, end) for end in opening)
            result.words.extend([word] * (word is not _PLACE_KEEPER))
            result.words.extend(OutputWord(None, end) for end in closing)
            result.source[:] = [*opening, *result.source, *closing]
        restored.append(result)
    return restored
