"""An entry of an n-best list, as the library returns it."""

from dataclasses import dataclass
from functools import cache
from itertools import accumulate
from typing import NamedTuple

from preorder.messages.message import Origin, Rating
from preorder.model.finishing import Output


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
    origin: Origin = "machine"
    """Or "memory", for an approved translation. That is one phrase, and its features are 0."""
    confidence: float = 0.0
    """From 0 to 1. For a machine translation it estimates the chrF, and stays under 0.9."""


def translations(outputs: list[Output], ratings: list[Rating]) -> list[Translation]:
    """Of one text. They share their equal links and phrases, or a long list would fill memory."""
    link, phrase = cache(_link), cache(_phrase)

    def translation(output: Output, rating: Rating) -> Translation:
        sentence, draft, text, *_ = output
        (words, _), segments = draft.words(), draft.segments
        starts = accumulate((len(each.words) for each in segments), initial=0)
        return Translation(
            text=text,
            score=draft.score,
            features=output.features,
            source=sentence.tokens,
            target=list(map(sentence.spelling, words)),
            links=sorted(
                [link(at, place) for place, (_, at) in enumerate(words) if at is not None]
            ),
            phrases=[
                phrase(start, len(own), *source)
                for start, (source, own) in zip(starts, segments, strict=False)
            ],
            origin=rating.origin,
            confidence=rating.confidence,
        )

    return list(map(translation, outputs, ratings, strict=False))


def _link(source: int, target: int) -> tuple[int, int]:
    return source, target


def _phrase(start: int, length: int, *source: int) -> Phrase:
    return Phrase(list(source), list(range(start, start + length)))
