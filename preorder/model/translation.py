"""From the decoder's derivations to text."""

import heapq
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from preorder.corpus.sentence import OutputWord
from preorder.decode.decoder import Decoder
from preorder.decode.derivations import Derivations
from preorder.decode.records import NONE


class Phrase(NamedTuple):
    """A phrase pair that was used, as positions in `Translation.source` and `.target`."""

    source: list[int]
    target: list[int]


@dataclass(frozen=True)
class Translation:
    text: str
    score: float
    """The weighted sum of the features."""
    features: dict[str, list[float]]
    source: list[str]
    """The source's tokens, as typed and in their original order."""
    target: list[str]
    """The decoder's words, before recasing and detokenizing."""
    links: list[tuple[int, int]]
    """(source, target) positions. A target word has at most one link."""
    phrases: list[Phrase]
    """In target order."""


class Draft(NamedTuple):
    """A translation of a line or its first pieces, before it is written out."""

    score: float
    features: np.ndarray
    words: list[OutputWord]
    phrases: list[Phrase]
    detours: list[int]  # those of the arcs that it took
    expanded: int  # hypotheses that the search scored

    @staticmethod
    def empty(width: int) -> "Draft":
        return Draft(0.0, np.zeros(width), [], [], [], 0)

    def then(self, other: "Draft", start: int) -> "Draft":
        """Append the translation of a piece that starts at source position `start`."""
        written = len(self.words)
        words = [OutputWord(word, None if at is None else at + start) for word, at in other.words]
        phrases = [
            Phrase([start + i for i in source], [written + i for i in target])
            for source, target in other.phrases
        ]
        return Draft(
            self.score + other.score,
            self.features + other.features,
            self.words + words,
            self.phrases + phrases,
            self.detours + other.detours,
            self.expanded + other.expanded,
        )


def _output_words(decoder: Decoder, derivations: Derivations, row: int) -> list[OutputWord]:
    spellings = decoder.model.vocabulary.words
    return [
        OutputWord(None if word == NONE else spellings[word], None if source == NONE else source)
        for word, source, _ in derivations.targets[row, : derivations.lengths[row]].tolist()
    ]


def drafts(decoder: Decoder, derivations: Derivations, with_phrases: bool) -> list[Draft]:
    return [
        Draft(
            score,
            derivations.features[row],
            _output_words(decoder, derivations, row),
            _phrases(derivations, row) if with_phrases else [],
            derivations.sources[row]["detour"].tolist(),
            derivations.expanded,
        )
        for row, score in enumerate(decoder.scores(derivations).tolist())
    ]


def join_pieces(pieces: list[tuple[int, list[Draft]]], count: int) -> list[Draft]:
    """The best ways to take one draft of each piece, of which there is at least one."""
    if len(pieces) == 1:
        return pieces[0][1]
    # By halves, so that the words of a very long line are not copied once for each piece.
    half = len(pieces) // 2
    start = pieces[half][0] - pieces[0][0]
    firsts, seconds = join_pieces(pieces[:half], count), join_pieces(pieces[half:], count)
    # Choices ranked i and j, from 1, are no better than i * j - 1 others.
    pairs = ((a, b) for rank, a in enumerate(firsts, 1) for b in seconds[: count // rank])
    best = heapq.nlargest(count, pairs, key=lambda pair: pair[0].score + pair[1].score)
    return [first.then(second, start) for first, second in best]


def _phrases(derivations: Derivations, row: int) -> list[Phrase]:
    sources = derivations.sources[row].tolist()
    phrases = [Phrase([], []) for _ in range(sources[-1][1] + 1)]
    for position, phrase, _ in sources:
        phrases[phrase].source.append(position)
    for position, phrase in enumerate(
        derivations.targets[row, : derivations.lengths[row]]["phrase"]
    ):
        phrases[phrase].target.append(position)
    return phrases
