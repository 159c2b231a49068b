"""A decoder that also draws on learnt pairs, for the sentences that have words of theirs."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from preorder.core.links import links_from_rows
from preorder.core.text import Text
from preorder.corpus.languages import Languages
from preorder.decode.decoder import Decoder
from preorder.decode.inputs import Inputs
from preorder.decode.joint import JOINT
from preorder.decode.sources.indexed import IndexSource, places_of
from preorder.decode.sources.interface import Candidates, Matches, OptionSource
from preorder.decode.sources.near import NearSource, near_weights
from preorder.decode.streams import WordNgrams
from preorder.learn.familiarity import commonness, phrase_counts
from preorder.learn.ngrams import corrections
from preorder.memory.learnt import Example, Lesson
from preorder.messages.masks import is_mask
from preorder.phrases.build import Builder
from preorder.phrases.index import PhraseIndex
from preorder.phrases.settings import PhraseSettings
from preorder.phrases.spelling import Phrases

_LEARNT_NGRAMS = "learnt_language_model"

_OLD_COUNT_POWER = 0.5  # against a learnt phrase's count, the corpus's is raised to this


class Adapted(NamedTuple):
    decoder: Decoder
    words: frozenset[str]  # a sentence that has none of them is left to the plain decoder


@dataclass(frozen=True)
class _LearntSource(IndexSource):
    """A phrase's probabilities are its share of what the old and the new pairs say of it."""

    old: Phrases

    def candidates(self, inputs: Inputs, matches: Matches) -> Candidates:
        found, (paths, keys) = super().candidates(inputs, matches), matches
        assert keys is not None
        words = Text.from_tokens([inputs.words])
        phrases = paths.with_values(words.sentences.values[inputs.arc_words[paths.values]])
        old = phrase_counts(self.old, Text(phrases, words.vocabulary)) ** _OLD_COUNT_POWER
        counts, new = np.diff(found.offsets), places_of(keys)
        found.values[:, 0:3:2] += np.log(new / (new + old)).repeat(counts)[:, None]
        return found


def adapt(
    decoder: Decoder, lessons: Iterable[Lesson], languages: Languages | None, near_bonus: float
) -> Adapted | None:
    """None if they have no links. Without `languages`, even unfaithful pairs are offered."""
    model, examples = decoder.model, _current(lessons)
    if not any(each.links for each in examples):
        return None
    source = Text.from_tokens(each.source for each in examples)
    target = Text.from_tokens(each.target for each in examples)
    builder = Builder(PhraseSettings(reordering=model.table.reordering))
    links = links_from_rows(each.links for each in examples)
    known = model.table.guard if isinstance(model.table, PhraseIndex) else None
    index = builder.index(builder.pack(source, target, links, languages, known=known))
    sources: list[OptionSource] = [_LearntSource(index, model.table)]
    sources += [NearSource(index)] * bool(near_bonus)
    ngrams = WordNgrams(_LEARNT_NGRAMS, corrections(target, model.lm))

    weights = model.features.named(decoder.weights)
    weights = near_weights(weights, near_bonus) if near_bonus else weights
    weights[_LEARNT_NGRAMS] = weights["language_model"]
    weights.pop(JOINT.name, None)  # that network knows only the old corpus, and would undo lessons
    telling = zip(source.vocabulary.words, commonness(model.table, source.vocabulary), strict=True)
    words = (word for word, common in telling if common < 1 and not is_mask(word))
    return Adapted(
        Decoder(model.extended(sources, [ngrams], without=JOINT), weights, decoder.settings),
        frozenset(word for word in words if any(map(str.isalpha, word))),
    )


def _current(lessons: Iterable[Lesson]) -> Sequence[Example]:
    """A source's translations in one lesson take the place of those in earlier ones."""
    latest: dict[tuple[str, ...], list[Example]] = {}
    for lesson in lessons:
        own: dict[tuple[str, ...], list[Example]] = {}
        for example in lesson.examples:
            own.setdefault(tuple(example.source), []).append(example)
        latest |= own
    return [example for examples in latest.values() for example in examples]
