"""From the decoder's derivations to the words of a whole text, with its atoms in their places."""

from functools import cache
from itertools import chain
from operator import getitem
from typing import NamedTuple

import numpy as np

from preorder.corpus.pieces import Piece
from preorder.corpus.restoring import Segment, restore
from preorder.corpus.sentence import OutputWord, Sentence
from preorder.corpus.writing import Start
from preorder.decode.decoder import Decoder
from preorder.decode.derivations import Derivations
from preorder.decode.records import NONE
from preorder.model.choices import best_choices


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


def line_drafts(
    decoder: Decoder,
    sentence: Sentence,
    pieces: list[tuple[Piece, Derivations | None]],
    count: int,
    with_phrases: bool,
) -> list[Draft]:
    """The best ways to take one translation of each piece. There is always one."""
    width = decoder.model.features.width
    pieces = [(piece, found if found and len(found.lengths) else None) for piece, found in pieces]
    scores = [decoder.scores(found) if found else np.zeros(1) for _, found in pieces]
    choices = best_choices(scores, count)
    drafts = [
        _drafts(decoder, found.take(slice(last + 1)), own, sentence, piece, with_phrases)
        if found
        else [Draft.untranslated(width, piece.extent)]
        for (piece, found), own, last in zip(pieces, scores, choices.max(0).tolist(), strict=True)
    ]
    if len(drafts) < 2:
        return drafts[0] if drafts else [Draft.untranslated(width, range(0))]
    return [_joined(list(map(getitem, drafts, rows, strict=True))) for rows in choices.tolist()]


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
        pieces = [(piece.extent.start, segments)]
        detours = list(filter(None, sources["detour"].tolist()))
        score, features = scores.item(row), derivations.features[row]
        found.append(Draft(score, features, pieces, detours, derivations.expanded))
    return found


def _respelt(decoder: Decoder, sentence: Sentence, copy: OutputWord) -> OutputWord:
    at = copy.source
    if at is None or at in sentence.atoms or at in sentence.terms:
        return copy
    return OutputWord(decoder.model.respelt(sentence.words[at]), at)


def _joined(drafts: list[Draft]) -> Draft:
    scores, features, pieces, detours, expanded = zip(*drafts, strict=True)
    pieces_in_order, all_detours = list(chain(*pieces)), list(chain(*detours))
    return Draft(sum(scores), np.sum(features, 0), pieces_in_order, all_detours, sum(expanded))
