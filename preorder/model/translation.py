"""An entry of an n-best list, as the library returns it."""

from dataclasses import dataclass
from itertools import count, islice
from typing import NamedTuple

from preorder.corpus.spacing import without_joiner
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

    @staticmethod
    def of(output: Output, rating: Rating) -> Translation:
        sentence, draft, text, decoder, *_ = output
        (words, _), places = draft.words(), count()
        return Translation(
            text=text,
            score=draft.score,
            features=decoder.model.features.named(draft.features),
            source=sentence.tokens,
            target=[without_joiner(word) if word else sentence.copy(at or 0) for word, at in words],
            links=sorted((at, place) for place, (_, at) in enumerate(words) if at is not None),
            phrases=[Phrase(at, list(islice(places, len(own)))) for at, own in draft.segments],
            origin=rating.origin,
            confidence=rating.confidence,
        )
