"""From the decoder's derivations to the words of a whole text, with its atoms in their places."""

import heapq
import operator
from typing import NamedTuple

import numpy as np

from preorder.corpus.pieces import Piece
from preorder.corpus.restoring import Segment, restore
from preorder.corpus.sentence import OutputWord, Sentence
from preorder.corpus.writing import Start
from preorder.decode.decoder import Decoder
from preorder.decode.derivations import Derivations
from preorder.decode.records import NONE


class Draft(NamedTuple):
    """A translation of some pieces, before it is written out."""

    score: float
    features: np.ndarray
    pieces: list[tuple[int, list[Segment]]]  # each with the position where it starts
    detours: list[int] = []  # those of the arcs that it took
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


def drafts(
    decoder: Decoder, derivations: Derivations, sentence: Sentence, piece: Piece, with_phrases: bool
) -> list[Draft]:
    """Without phrases, a piece that needs no restoring is one segment."""
    found, spellings, positions = [], decoder.model.vocabulary.words, piece.positions
    for row, score in enumerate(decoder.scores(derivations).tolist()):
        targets = derivations.targets[row, : derivations.lengths[row]].tolist()
        words = [
            OutputWord(
                None if word == NONE else spellings[word], None if at == NONE else positions[at]
            )
            for word, at, _ in targets
        ]
        if decoder.model.guesser:
            words = [x if x.word else _respelt(decoder, sentence, x) for x in words]
        sources = derivations.sources[row]
        if piece.is_plain and not with_phrases:
            segments = [Segment([], words)]
        else:
            segments = [Segment([], []) for _ in range(sources[-1]["phrase"] + 1)]
            for at, phrase, _ in sources.tolist():
                segments[phrase].source.append(positions[at])
            for word, (_, _, phrase) in zip(words, targets, strict=True):
                segments[phrase].words.append(word)
        if not piece.is_plain:
            segments = restore(sentence, piece, segments)
        pieces, detours = [(piece.extent.start, segments)], sources["detour"].tolist()
        found.append(Draft(score, derivations.features[row], pieces, detours, derivations.expanded))
    return found


def _respelt(decoder: Decoder, sentence: Sentence, copy: OutputWord) -> OutputWord:
    at = copy.source
    if at is None or at in sentence.atoms or at in sentence.terms:
        return copy
    return OutputWord(decoder.model.respelt(sentence.words[at]), at)


def join_pieces(pieces: list[list[Draft]], count: int) -> list[Draft]:
    """The best ways to take one draft of each piece, of which there is at least one."""
    if len(pieces) == 1:
        return pieces[0]
    # By halves, so that the words of a very long line are not copied once for each piece.
    half = len(pieces) // 2
    firsts, seconds = join_pieces(pieces[:half], count), join_pieces(pieces[half:], count)
    # Choices ranked i and j, from 1, are no better than i * j - 1 others.
    pairs = ((a, b) for rank, a in enumerate(firsts, 1) for b in seconds[: count // rank])
    best = heapq.nlargest(count, pairs, key=lambda pair: pair[0].score + pair[1].score)
    return [first.then(second) for first, second in best]
