"""How each sentence of a text was reordered, and which phrases translated it."""

from collections.abc import Iterator, Sequence
from itertools import count, islice
from typing import NamedTuple

import numpy as np

from preorder.core.text import Text
from preorder.core.trees import Trees
from preorder.corpus.restoring import Segment
from preorder.corpus.sentence import Sentence
from preorder.corpus.spacing import without_joiner
from preorder.messages.characters import with_own_spaces
from preorder.model.decoder_input import DecoderInput
from preorder.model.finishing import Output
from preorder.model.translation import Phrase
from preorder.model.translator import Translator
from preorder.reorder.contextual.model import ContextualModel
from preorder.reorder.interface import Preorderer, Source
from preorder.reorder.siblings import find_siblings
from preorder.unknown.guesser import Guesser


class Swap(NamedTuple):
    left: range
    right: range
    probability: float | None  # rules have none


class Dependency(NamedTuple):
    head: int
    tag: str
    label: str


class Course(NamedTuple):
    """Positions count the source tokens that the models saw, which tags are not."""

    typed: str
    source: list[str]
    target: list[str]
    links: list[tuple[int, int]]
    phrases: list[Phrase]
    order: list[int]
    tree: list[Dependency]  # empty for a model without a parser
    swaps: list[Swap]
    guesses: list[tuple[str, ...]]  # each guessed word, the method, and the known words it took

    def words(self, positions: Sequence[int]) -> str:
        return " ".join(self.source[position] for position in positions)


def courses(translator: Translator, output: Output, source: DecoderInput) -> list[Course]:
    """`source` is what the decoder was given for the output's text."""
    sentence, segments = output.sentence, dict(output.draft.pieces)
    guesser, found = translator.decoder.model.guesser, []
    has_guesses = any(output.features.get("guessed", ()))
    for row, (_, piece) in enumerate(source.batch.rows):
        own, places = segments[piece.extent.start], dict(zip(piece.positions, count()))
        words, phrases = [word for each in own for word in each.words], _phrases(own, places)
        order = source.graphs.arcs.row(row)["position"].tolist()
        if translator.grapher.branches:
            order = [place for phrase in phrases for place in phrase.source]
        one = Source(source.batch.words, source.trees).take(range(row, row + 1))
        course = Course(
            "".join(sentence.gap(at) + _typed(sentence, at) for at in piece.extent).strip(),
            [_seen(sentence, at) for at in piece.positions],
            [with_own_spaces(sentence.spelling(word)) for word in words],
            [(places[at], place) for place, (_, at) in enumerate(words) if at in places],
            phrases,
            order,
            _dependencies(one.trees) if one.trees else [],
            _swaps(translator.reorderer.preorderer, one, order),
            [],
        )
        guesses = _guesses(guesser, course, one.words) if guesser and has_guesses else ()
        found.append(course._replace(guesses=list(guesses)))
    return found


def _typed(sentence: Sentence, at: int) -> str:
    return sentence.atoms[at].text if at in sentence.atoms else with_own_spaces(sentence.tokens[at])


def _seen(sentence: Sentence, at: int) -> str:
    """A forced term's last token stands for all of it."""
    first = sentence.terms[at].first if at in sentence.terms else at
    return " ".join(_typed(sentence, each) for each in range(first, at + 1))


def _phrases(segments: list[Segment], places: dict[int, int]) -> list[Phrase]:
    written = count()
    return [
        Phrase([places[at] for at in source if at in places], list(islice(written, len(words))))
        for source, words in segments
    ]


def _guesses(guesser: Guesser, course: Course, text: Text) -> Iterator[tuple[str, ...]]:
    (words,) = text
    for (at, *more), target in (each for each in course.phrases if each.source):
        word, shown = words[at], [course.target[place] for place in target]
        alone = Text.from_tokens([[word]]).ids_in(guesser.index.source_vocabulary)
        if more or guesser.index.translates(alone)[0]:
            continue
        for guess in guesser.guesses([word], [at == 0])[0]:
            if list(map(without_joiner, guesser.texts(word, guess))) == shown:
                yield course.source[at], guess.method, " + ".join(guess.basis)
                break


def _dependencies(trees: Trees) -> list[Dependency]:
    (tags,), (labels,) = trees.tags, trees.labels
    return list(map(Dependency, trees.heads.values.tolist(), tags, labels, strict=True))


def _swaps(preorderer: Preorderer | None, sentence: Source, order: list[int]) -> list[Swap]:
    if not preorderer:
        return []
    if sentence.trees is None or isinstance(preorderer, ContextualModel):
        swapped = inverted_brackets(order)
    else:
        swapped = _swapped_siblings(order, sentence.trees)
    chances = preorderer.swap_probabilities(sentence)
    return [
        Swap(a, b, None if chances is None else float(chances[np.ix_(a, b)].mean()))
        for a, b in swapped
    ]


def _swapped_siblings(order: list[int], trees: Trees) -> list[tuple[range, range]]:
    siblings = find_siblings(trees.heads)
    spans = [range(start, stop) for _, start, stop in siblings.children.tolist()]
    pairs = ((spans[left], spans[right]) for _, left, right in siblings.pairs.tolist())
    return [(left, right) for left, right in pairs if order.index(left[0]) > order.index(right[0])]


def inverted_brackets(order: list[int]) -> list[tuple[range, range]]:
    """Those of the bracketing that gives this order, recovered by shift-reduce."""
    blocks: list[range] = []
    inverted = []
    for position in order:
        span = range(position, position + 1)
        while blocks and (blocks[-1].stop == span.start or blocks[-1].start == span.stop):
            earlier = blocks.pop()
            if earlier.start == span.stop:
                inverted.append((span, earlier))
            span = range(min(span.start, earlier.start), max(span.stop, earlier.stop))
        blocks.append(span)
    return inverted
