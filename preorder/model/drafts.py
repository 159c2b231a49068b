"""From the decoder's derivations to the words of a whole text, with its atoms in their places."""

import heapq
import operator
from functools import cache
from typing import NamedTuple

import numpy as np

from preorder.corpus.pieces import Piece
from preorder.corpus.restoring import Segment, restore
from preorder.corpus.sentence import OutputWord, Sentence
from preorder.corpus.writing import Start
from preorder.decode.decoder import Decoder
from preorder.decode.derivations import Derivations
from preorder.decode.records import NONE

_ROUNDING = 1e-6  # of a sum of scores


class Draft(NamedTuple):
    """A translation of some pieces, before it is written out."""

    score: float
    features: np.ndarray
    pieces: list[tuple[int, list[Segment]]]  # each with the position where it starts
    detours: list[int] = []  # those of the arcs that it took off the main path
    expanded: int = 0  # hypotheses that the search scored

    @staticmethod
    def untranslated(width: int, positions: range) -> Draft:
        copies = [Segment([position], [OutputWord(None, position)]) for position in positions]
        return Draft(0.0, np.zeros(width), [(positions.start, copies)] if positions else [])

    @staticmethod
    def recalled(width: int, sentence: Sentence, text: str) -> Draft:
        words = [OutputWord(word, None) for word in text.split()]
        return Draft(0.0, np.zeros(width), [(0, [Segment([*range(len(sentence.tokens))], words)])])

    @property
    def segments(self) -> list[Segment]:
        return [segment for _, segments in self.pieces for segment in segments]

    def words(self) -> tuple[list[OutputWord], list[Start]]:
        words: list[OutputWord] = []
        starts = []
        for position, segments in self.pieces:
            starts.append(Start(len(words), position))
            for segment in segments:
                words += segment.words
        return words, starts

    def then(self, other: Draft) -> Draft:
        return Draft(*map(operator.add, self, other, strict=True))


def line_drafts(
    decoder: Decoder,
    sentence: Sentence,
    pieces: list[tuple[Piece, Derivations | None]],
    count: int,
    with_phrases: bool,
) -> list[Draft]:
    """The best ways to take one translation of each piece, of which there is at least one."""
    width = decoder.model.features.width
    pieces = [(piece, found if found and len(found.lengths) else None) for piece, found in pieces]
    scores = [decoder.scores(found) if found else np.zeros(1) for _, found in pieces]
    choices = [
        _drafts(decoder, found.take(slice(used)), own, sentence, piece, with_phrases)
        if found
        else [Draft.untranslated(width, piece.extent)]
        for (piece, found), own, used in zip(pieces, scores, _used(scores, count), strict=True)
    ]
    return _joined(choices or [[Draft.untranslated(width, range(0))]], count)


def _used(scores: list[np.ndarray], count: int) -> list[int]:
    """How many translations of each piece can be among the best of the whole line."""
    if len(scores) == 1 or count == 1:
        return [count] * len(scores)
    losses, best = [own[0] - own for own in scores], np.zeros(1)
    for own in losses:
        sums = (loss + best[: count // rank] for rank, loss in enumerate(own, 1))
        best = np.sort(np.concatenate(list(sums)))[:count]
    return [int((own <= best[-1] + _ROUNDING).sum()) for own in losses]


def _drafts(
    decoder: Decoder,
    derivations: Derivations,
    scores: np.ndarray,
    sentence: Sentence,
    piece: Piece,
    with_phrases: bool,
) -> list[Draft]:
    """Without phrases, a piece that needs no restoring is one segment."""
    found, spellings, positions = [], decoder.model.vocabulary.words, piece.positions

    def output_word(word: int, at: int) -> OutputWord:
        source = None if at == NONE else positions[at]
        if word != NONE:
            return OutputWord(spellings[word], source)
        return _respelt(decoder, sentence, OutputWord(None, source))

    # The translations in a list share most of their words.
    word_of = cache(output_word) if len(derivations.lengths) > 1 else output_word
    for row, length in enumerate(derivations.lengths.tolist()):
        targets, sources = derivations.targets[row, :length], derivations.sources[row]
        words = list(
            map(word_of, targets["word"].tolist(), targets["source"].tolist(), strict=True)
        )
        if piece.is_plain and not with_phrases:
            segments = [Segment([], words)]
        else:
            segments = [Segment([], []) for _ in range(sources[-1]["phrase"] + 1)]
            for at, phrase, _ in sources.tolist():
                segments[phrase].source.append(positions[at])
            for word, phrase in zip(words, targets["phrase"].tolist(), strict=True):
                segments[phrase].words.append(word)
        if not piece.is_plain:
            segments = restore(sentence, piece, segments)
        pieces, detours = (
            [(piece.extent.start, segments)],
            list(filter(None, sources["detour"].tolist())),
        )
        score, features = scores.item(row), derivations.features[row]
        found.append(Draft(score, features, pieces, detours, derivations.expanded))
    return found


def _respelt(decoder: Decoder, sentence: Sentence, copy: OutputWord) -> OutputWord:
    at = copy.source
    if at is None or at in sentence.atoms or at in sentence.terms:
        return copy
    return OutputWord(decoder.model.respelt(sentence.words[at]), at)


def _joined(pieces: list[list[Draft]], count: int) -> list[Draft]:
    if len(pieces) == 1:
        return pieces[0]
    # By halves, so that the words of a very long line are not copied once for each piece.
    half = len(pieces) // 2
    firsts, seconds = _joined(pieces[:half], count), _joined(pieces[half:], count)
    # Choices ranked i and j, from 1, are no better than i * j - 1 others.
    pairs = ((a, b) for rank, a in enumerate(firsts, 1) for b in seconds[: count // rank])
    best = heapq.nlargest(count, pairs, key=lambda pair: pair[0].score + pair[1].score)
    return [first.then(second) for first, second in best]
