"""From approved pairs to a lesson: read, preordered and linked as the model's own corpus was."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import islice
from pathlib import Path

import numpy as np

from preorder.core.errors import PreorderError
from preorder.core.escaping import unescape
from preorder.core.parallel import chunks
from preorder.core.text import Text, Vocabulary
from preorder.corpus.casing import Truecaser
from preorder.corpus.formats.approved import Approved
from preorder.corpus.formats.paragraphs import lines_of
from preorder.corpus.spacing import mark_joins
from preorder.corpus.tokenizers.base import Tokenizer, split_at_spaces
from preorder.learn.familiarity import commonness, word_translations
from preorder.learn.linking import Knowledge, link
from preorder.lm.model import UNKNOWN_WORD, LanguageModel
from preorder.memory.learnt import Example, Lesson
from preorder.messages.atoms import pair_ends
from preorder.model.batch import MAX_PIECE_LENGTH, Batch
from preorder.model.folder import ModelFolder
from preorder.model.parts import LANGUAGE_MODEL
from preorder.model.reorderer import Reorderer
from preorder.phrases.spelling import Phrases, load_phrases

MAX_LEARNT = 50_000  # pairs; every start of the model indexes them

_PAIRS_AT_ONCE = 4000
_COMMON_LOG_PROBABILITY = -6.5  # of a target word alone, from which it is a function word
_JUDGED_WORDS = 20  # fewer cannot show that the sides are swapped


def within_limit(corpus: Iterable[Approved], learnt: int) -> list[Approved]:
    """Those that have both sides, which must be neither none nor too many."""
    pairs = (each for each in corpus if each.source.strip() and each.target.strip())
    if not (found := list(islice(pairs, MAX_LEARNT + 1))):
        raise PreorderError("there is nothing to learn: no pair has text on both sides")
    if len(found) + learnt > MAX_LEARNT:
        raise PreorderError(
            f"a model can learn {MAX_LEARNT:,} pairs in all, and this has {learnt:,}: "
            "add so large a corpus to `train`, and build the model again"
        )
    return found


@dataclass(frozen=True)
class Teacher:
    reorderer: Reorderer
    phrases: Phrases
    lm: LanguageModel

    @staticmethod
    def load(path: Path) -> Teacher:
        """Only what learning needs of a model."""
        parts = ModelFolder.open(path).scoring
        lm = LanguageModel.load(parts.ngrams[LANGUAGE_MODEL])
        return Teacher(Reorderer.load(path), load_phrases(parts.table), lm)

    def lesson(self, approved: Sequence[Approved]) -> Lesson:
        """A pair that is too long to be linked is only remembered."""
        lines = list(dict.fromkeys(lines_of(approved)))
        parts = (lines[part.start : part.stop] for part in chunks(len(lines), _PAIRS_AT_ONCE))
        return Lesson(approved, [example for part in parts for example in self._examples(part)])

    def check_direction(self, lesson: Lesson) -> None:
        """Refuse a lesson whose sides each look like the model's other language."""
        sides = [{word for each in lesson.examples for word in each[side]} for side in (0, 1)]
        first, second = sides[0] - sides[1], sides[1] - sides[0]
        source, target = self.phrases.source_vocabulary.ids, self.phrases.target_vocabulary.ids
        straight = sum(word in source for word in first) + sum(word in target for word in second)
        swapped = sum(word in target for word in first) + sum(word in source for word in second)
        if swapped > max(2 * straight, _JUDGED_WORDS):
            raise PreorderError("the pairs' sides look swapped: give the model's source first")

    def _examples(self, lines: list[tuple[str, str]]) -> list[Example]:
        targets = self._targets([target for _, target in lines])
        batch = Batch.of_pairs(self.reorderer.processor, [source for source, _ in lines], False)
        rows = batch.by_line(range(len(batch.rows)))
        kept = {
            line: own[0][1]
            for line, own in enumerate(rows)
            if len(own) == 1
            and own[0][1] is not None
            and 0 < len(targets[line]) <= MAX_PIECE_LENGTH
        }
        if not kept:
            return []
        orders = self.reorderer.piece_orders(batch, self.reorderer.parse(batch))
        source = Text.from_tokens(batch.words.permute(orders).take(np.array(list(kept.values()))))
        target = Text.from_tokens(targets[line] for line in kept)
        links = link(source, target, self._knowledge(source.vocabulary, target.vocabulary))
        return list(map(Example, source, target, links.to_lists(), strict=True))

    def _targets(self, lines: list[str]) -> list[list[str]]:
        processor = self.reorderer.processor
        if processor.is_verbatim:
            return [list(map(unescape, line.split())) for line in lines]
        found = list(
            map(split_at_spaces if processor.settings.pretokenized else self._split, lines)
        )
        cased = [each.masked() for each in found]
        if processor.capitalizes:
            truecaser = self._truecaser(cased)
            cased = [truecaser(words, titles=False) for words in cased]
        targets = []
        for words, each in zip(cased, found, strict=True):
            ends = {end for span in pair_ends(each.atoms).items() for end in span}
            targets.append(
                [x for at, x in enumerate(mark_joins(words, each.glued)) if at not in ends]
            )
        return targets

    def _truecaser(self, sentences: list[list[str]]) -> Truecaser:
        """A word's usual form is the one that the language model finds likeliest."""
        language = self.reorderer.processor.target_language
        words = {word for sentence in sentences for word in sentence}
        forms = sorted({form for x in words for form in (x, x.lower(), x.capitalize())})
        ids = self.lm.encode(forms)
        known = zip(self.lm.unigram_scores(ids).tolist(), forms, ids != UNKNOWN_WORD, strict=True)
        ranked = [form for _, form, is_known in sorted(known) if is_known]
        return Truecaser([*Truecaser.learn(sentences, language).forms, *ranked], language)

    def _knowledge(self, source: Vocabulary, target: Vocabulary) -> Knowledge:
        ids = self.lm.encode(target.words)
        scores = np.where(ids == UNKNOWN_WORD, -np.inf, self.lm.unigram_scores(ids))
        common = commonness(self.phrases, source), np.exp(scores - _COMMON_LOG_PROBABILITY)
        rarities = (1 / (1 + each) for each in common)
        return Knowledge(*word_translations(self.phrases, source, target), *rarities)

    @cached_property
    def _split(self) -> Tokenizer:
        processor = self.reorderer.processor
        return Tokenizer(processor.target_language, processor.settings.split_hyphens)
