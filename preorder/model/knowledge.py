"""What a translator has besides its decoder: a memory, its lessons, and its confidence."""

import math
from dataclasses import dataclass, field
from typing import TYPE_CHECKING

from preorder.corpus.languages import Languages
from preorder.corpus.processor import TextProcessor
from preorder.decode.decoder import Decoder
from preorder.memory.entries import Shelf
from preorder.memory.learnt import Lesson, read_lessons
from preorder.memory.recall import Memory, Recalled
from preorder.memory.stored import StoredShelf
from preorder.messages.message import Message, Rating
from preorder.model.confidence import HIGHEST
from preorder.model.finishing import Output
from preorder.model.folder import Calibration, ModelFolder
from preorder.model.lessons import Lessons
from preorder.model.signs import signs

if TYPE_CHECKING:
    from preorder.learn.adapting import Adapted


@dataclass(frozen=True)
class Knowledge:
    stored: StoredShelf | None = None
    lessons: Lessons = field(default_factory=lambda: Lessons("und"))
    calibration: Calibration = field(default_factory=Calibration)
    recalls: bool = True  # whether approved translations and near matches are used

    @staticmethod
    def load(model: ModelFolder, processor: TextProcessor, recalls: bool) -> Knowledge:
        return Knowledge(
            StoredShelf.load(model.memory) if recalls and model.memory else None,
            Lessons(processor.source_language, read_lessons(model.path)),
            model.description.calibration,
            recalls,
        )

    @property
    def near_bonus(self) -> float:
        return self.calibration.near_bonus * self.recalls

    def recall(self, text: str | Message, languages: Languages) -> Recalled | None:
        shelves: list[Shelf] = [self.stored] if self.stored else []
        if self.recalls and self.lessons:
            shelves.append(self.lessons.shelf)
        return Memory(shelves, languages).recall(text) if shelves else None

    def adapted(self, decoder: Decoder, processor: TextProcessor) -> Adapted | None:
        def adapt(lessons: list[Lesson]) -> Adapted | None:
            from preorder.learn import adapting

            languages = Languages(processor.source_language, processor.target_language)
            guarded = None if processor.is_verbatim else languages
            return adapting.adapt(decoder, lessons, guarded, self.near_bonus)

        return self.lessons.adapted(adapt)

    def ratings(self, outputs: list[Output]) -> list[Rating]:
        """Of one text's translations: any from the memory, then those by machine.

        A later one of those has the first's confidence, less the further it scores behind.
        """
        ratings = [Rating("memory", x.recalled) for x in outputs[:1] if x.recalled is not None]
        if not (outputs := outputs[len(ratings) :]):
            return ratings
        best, size = outputs[0].draft, len(outputs[0].sentence.tokens) + 1
        if best.features.any():
            first = self.calibration.confidence.of(signs(outputs))
        else:  # it was copied whole: rightly, or for want of better
            first = HIGHEST * outputs[0].passes
        shares = (math.exp(min(each.draft.score - best.score, 0) / size) for each in outputs)
        return ratings + [Rating("machine", round(first * share, 4)) for share in shares]
