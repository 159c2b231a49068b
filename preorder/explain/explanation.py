"""What a model does to a text: its translation's scores, and the course of each sentence."""

from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from preorder.core.errors import PreorderError
from preorder.explain.sentences import Course, courses
from preorder.messages.message import Message
from preorder.model.translation import Translation, translations
from preorder.model.translator import Translator

MAX_TOKENS = 1000

_FROM_MEMORY = "It is an approved translation from the model's memory, so nothing was searched for."
_FAILED = "No translation kept the text's placeholders, tags and numbers, so it is left as it is."
_NO_WORDS = "The text has no words to translate, so it is copied."
_FEATURES = {
    "translation": "how often the corpus pairs these phrases, and their words",
    "reordering": "how usual it is for each phrase to follow its neighbour",
    "distortion": "the source words jumped over between phrases",
    "language_model": "how fluent the translation is",
    "target_tags": "how fluent its word classes are",
    "source_tags": "how usual the new order of the source is",
    "tuples": "how usual this sequence of phrase pairs is",
    "word_penalty": "the number of words, negated",
    "phrase_penalty": "the number of phrases",
    "copied": "-100 for each word that has no translation",
    "guessed": "the unknown words that were guessed, and those that were spelt",
    "path": "what the preorderer loses by this order",
    "detours": "the words read out of the preorderer's first order",
    "near_match": "the words taken from very similar sentences of the corpus",
    "joint": "a network's opinion of the words, jumps, coverage and length",
    "learnt_language_model": "how much it reads like the pairs that the model has learnt",
}


class Table(NamedTuple):
    title: str
    key: str  # how to read it
    columns: tuple[str, ...]
    rows: list[tuple[str, ...]]


@dataclass(frozen=True)
class Explanation:
    translation: Translation
    sentences: list[Course]
    remark: str  # why there are none
    weights: dict[str, list[float]]

    @property
    def trust(self) -> str:
        return f"{self.translation.origin}, confidence {self.translation.confidence:.2f} of 1"

    def scores(self) -> Table:
        rows: list[tuple[str, ...]] = [
            self._row(name, values)
            for name, values in self.translation.features.items()
            if any(values)
        ]
        key = (
            "The search takes the translation with the highest total of values times tuned "
            "weights. Totals compare translations of one text, and say nothing across texts."
        )
        total = ("total", f"{self.translation.score:.2f}", "", "")
        return Table("Scores", key, ("feature", "weighted", "measures", "values"), [*rows, total])

    def _row(self, name: str, values: list[float]) -> tuple[str, ...]:
        weighted, meaning = (
            np.dot(values, self.weights[name]),
            _FEATURES.get(name, "a further model"),
        )
        return name, f"{weighted:.2f}", meaning, " ".join(f"{value:.2f}" for value in values)


def tables(course: Course) -> list[Table]:
    words = course.words
    swaps: list[tuple[str, ...]] = [
        (words(left), words(right), "by rule" if chance is None else f"{chance:.0%}")
        for left, right, chance in course.swaps
    ]
    phrases: list[tuple[str, ...]] = [
        (words(source), " ".join(course.target[place] for place in target) or "(nothing)")
        for source, target in course.phrases
    ]
    found = [
        Table(
            "Swaps",
            "The words that changed places before translating, and how sure the model was.",
            ("these", "now follow these", "probability"),
            swaps,
        ),
        Table(
            "Phrases",
            "The pairs from the corpus that make up the translation, in its order.",
            ("source", "translation"),
            phrases,
        ),
        Table(
            "Guesses",
            "Words that the corpus lacks, and the known words that stood in for them.",
            ("unknown word", "by", "from"),
            course.guesses,
        ),
    ]
    return [table for table in found if table.rows]


def explain(translator: Translator, text: str | Message, pretokenized: bool = False) -> Explanation:
    """Of the very translation that `translate` gives a line, or the server a message."""
    if not 0 < len(translator.reorderer.processor.read(text, pretokenized).tokens) <= MAX_TOKENS:
        raise PreorderError(f"give a text of 1 to {MAX_TOKENS:,} words to explain")
    outputs, source = translator.traced(text, pretokenized)
    best = outputs[0]
    (translation,) = translations([best], translator.knowledge.ratings(outputs))
    remark = _FROM_MEMORY if best.recalled is not None else "" if best.passes else _FAILED
    sentences = [] if remark else courses(translator, best, source)
    remark = remark or ("" if sentences else _NO_WORDS)
    return Explanation(translation, sentences, remark, translator.weights)
