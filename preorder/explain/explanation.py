"""What a model does to one sentence."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from typing import NamedTuple

import numpy as np

from preorder.core.errors import PreorderError
from preorder.core.text import Text
from preorder.core.trees import Trees
from preorder.corpus.spacing import without_joiner
from preorder.model.batch import MAX_PIECE_LENGTH
from preorder.model.translation import Phrase, Translation
from preorder.model.translator import Translator
from preorder.reorder.contextual.model import ContextualModel
from preorder.reorder.interface import Source
from preorder.reorder.siblings import find_siblings


class Swap(NamedTuple):
    left: range
    right: range
    probability: float | None  # rules have none


class Dependency(NamedTuple):
    head: int
    tag: str
    label: str


class Table(NamedTuple):
    title: str
    columns: tuple[str, ...]
    rows: list[tuple[str, ...]]


@dataclass(frozen=True)
class Explanation:
    translation: Translation
    order: list[int]
    tree: list[Dependency]  # empty for a model without a parser
    bracketing: str  # for a contextual one: the sentence, with ⟨a │ b⟩ where the two change places
    swaps: list[Swap]
    weights: dict[str, list[float]]
    guesses: list[tuple[str, ...]]  # each guessed word, the method, and the known words it took

    @property
    def reordered(self) -> str:
        return self.words(self.order)

    def words(self, positions: range | list[int]) -> str:
        return " ".join(self.translation.source[position] for position in positions)

    def tables(self) -> list[Table]:
        swaps: list[tuple[str, ...]] = [
            (self.words(left), self.words(right), "by rule" if p is None else f"{p:.2f}")
            for left, right, p in self.swaps
        ]
        phrases: list[tuple[str, ...]] = [
            (self.words(source), " ".join(self.translation.target[i] for i in target))
            for source, target in self.translation.phrases
        ]
        features: list[tuple[str, ...]] = [
            (name, _numbers(values), _numbers([np.dot(values, self.weights[name])]))
            for name, values in self.translation.features.items()
            if any(values)
        ]
        features.append(("total", "", _numbers([self.translation.score])))
        rating = (self.translation.origin, f"{self.translation.confidence:.2f}")
        tables = [
            Table("Swaps", ("this", "now follows this", "probability"), swaps),
            Table("Phrases", ("source", "target"), phrases),
            Table("Guesses", ("unknown word", "by", "from"), self.guesses),
            Table("Scores", ("feature", "values", "weighted"), features),
            Table("Trust", ("origin", "confidence"), [rating]),
        ]
        return [table for table in tables if table.rows]


def explain(translator: Translator, line: str, pretokenized: bool = False) -> Explanation:
    reorderer, source = translator.reorderer, translator.read([line], pretokenized)
    batch, trees = source.batch, source.trees
    if len(batch.words) != 1:
        raise PreorderError(f"give one sentence to explain, of 1 to {MAX_PIECE_LENGTH} tokens")
    ((translation,),) = translator.nbest([line], 1, pretokenized)
    ((_, piece),) = batch.rows
    translation = _as_seen(translation, piece.positions)
    if translator.grapher.branches:
        order = [position for phrase in translation.phrases for position in phrase.source]
    else:
        order = source.graphs.arcs.values["position"].tolist()

    bracketing, probabilities = "", None
    swapped: list[tuple[range, range]] = []
    if reorderer.preorderer:
        probabilities = reorderer.preorderer.swap_probabilities(Source(batch.words, trees))
        if trees is None or isinstance(reorderer.preorderer, ContextualModel):
            bracketing, swapped = _bracket(order, translation.source)
        else:
            swapped = _swapped_siblings(order, trees)
    swaps = [
        Swap(a, b, None if probabilities is None else float(probabilities[np.ix_(a, b)].mean()))
        for a, b in swapped
    ]
    tree = [] if trees is None else _dependencies(trees)
    guesses = list(_guesses(translator, translation, batch.words))
    return Explanation(translation, order, tree, bracketing, swaps, translator.weights, guesses)


def _guesses(
    translator: Translator, translation: Translation, text: Text
) -> Iterator[tuple[str, ...]]:
    guesser, (words,) = translator.decoder.model.guesser, text
    if not guesser or not any(translation.features["guessed"]):
        return
    for (at, *more), target in (each for each in translation.phrases if each.source):
        word, shown = words[at], [translation.target[place] for place in target]
        alone = Text.from_tokens([[word]]).ids_in(guesser.index.source_vocabulary)
        if not more and not guesser.index.translates(alone)[0]:
            for guess in guesser.guesses([word], [at == 0])[0]:
                if list(map(without_joiner, guesser.texts(word, guess))) == shown:
                    yield translation.source[at], guess.method, " + ".join(guess.basis)
                    break


def _as_seen(translation: Translation, positions: Sequence[int]) -> Translation:
    """With only the source tokens that the models saw: those of the tree and the order."""
    places = {position: place for place, position in enumerate(positions)}
    phrases = [
        Phrase([places[at] for at in source if at in places], target)
        for source, target in translation.phrases
    ]
    return replace(
        translation,
        source=[translation.source[position] for position in positions],
        links=[(places[at], target) for at, target in translation.links if at in places],
        phrases=phrases,
    )


def _dependencies(trees: Trees) -> list[Dependency]:
    (tags,), (labels,) = trees.tags, trees.labels
    return list(map(Dependency, trees.heads.values.tolist(), tags, labels, strict=True))


def _swapped_siblings(order: list[int], trees: Trees) -> list[tuple[range, range]]:
    siblings = find_siblings(trees.heads)
    spans = [range(start, stop) for _, start, stop in siblings.children.tolist()]
    pairs = ((spans[left], spans[right]) for _, left, right in siblings.pairs.tolist())
    return [(left, right) for left, right in pairs if order.index(left[0]) > order.index(right[0])]


def _bracket(order: list[int], tokens: list[str]) -> tuple[str, list[tuple[range, range]]]:
    """Recover a bracketing from its order by shift-reduce, with the brackets that are inverted."""
    blocks: list[tuple[range, str]] = []
    inverted = []
    for position in order:
        span, text = range(position, position + 1), tokens[position]
        while blocks and (blocks[-1][0].stop == span.start or blocks[-1][0].start == span.stop):
            earlier, earlier_text = blocks.pop()
            if earlier.stop == span.start:
                span, text = range(earlier.start, span.stop), f"{earlier_text} {text}"
            else:
                inverted.append((span, earlier))
                span, text = range(span.start, earlier.stop), f"⟨{text} │ {earlier_text}⟩"
        blocks.append((span, text))
    return " ".join(text for _, text in blocks), inverted


def _numbers(values: list[float]) -> str:
    return " ".join(f"{value:.2f}" for value in values)
