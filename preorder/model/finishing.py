"""The second half of the path from text to translation: decoding, writing and checking."""

import logging
from typing import NamedTuple

from preorder.corpus.languages import base_language
from preorder.corpus.processor import TextProcessor
from preorder.corpus.sentence import Sentence
from preorder.decode.decoder import Decoder
from preorder.decode.derivations import Derivations
from preorder.decode.features import Weights
from preorder.messages.check import fault
from preorder.model.decoder_input import DecoderInput
from preorder.model.drafts import Draft, line_drafts
from preorder.model.negations import needed_negations, negations

_SECOND_TRIES = 30  # translations of a text whose first ones all fail the check


class Output(NamedTuple):
    sentence: Sentence
    draft: Draft
    text: str
    decoder: Decoder  # whose features the draft has
    passes: bool = True  # the check; if not, it is the source itself
    recalled: float | None = None  # the confidence of one from the memory

    @property
    def features(self) -> Weights:
        return self.decoder.model.features.named(self.draft.features)


class Finisher(NamedTuple):
    processor: TextProcessor
    decoder: Decoder
    threads: int

    def outputs(self, source: DecoderInput, count: int, with_phrases: bool) -> list[list[Output]]:
        """For each text, 1 to `count` translations that pass the check, or else the text itself."""
        found = self._passing(source, count, with_phrases)
        negating = list(map(self._negating, found))
        failed = [line for line, outputs in enumerate(negating) if not outputs]
        if failed and count < _SECOND_TRIES:
            retried = self._passing(source.take(failed), _SECOND_TRIES, with_phrases)
            for line, outputs in zip(failed, retried, strict=True):
                found[line], negating[line] = outputs, self._negating(outputs)
        found = [(kept or each)[:count] for kept, each in zip(negating, found, strict=True)]
        sentences = source.batch.sentences
        return [each or [self._untranslated(sentences[line])] for line, each in enumerate(found)]

    def _negating(self, outputs: list[Output]) -> list[Output]:
        """Those that negate where they must. If none does, the others are better than nothing."""
        table = self.decoder.model.table
        if not (needed := outputs and needed_negations(table, outputs[0].sentence)):
            return outputs
        return [each for each in outputs if negations(table, each.draft) >= needed]

    def _passing(self, source: DecoderInput, count: int, with_phrases: bool) -> list[list[Output]]:
        batch, write, found = source.batch, self.processor.writer.write, []
        results = self.decoder.decode(batch.words, source.graphs, _as_found, count, self.threads)
        for sentence, pieces in zip(batch.sentences, batch.by_line(results), strict=True):
            outputs = (
                Output(sentence, x, write(sentence, *x.words(), batch.pretokenized), self.decoder)
                for x in line_drafts(self.decoder, sentence, pieces, count, with_phrases)
            )
            found.append([each for each in outputs if not self._fault(sentence, each.text)])
        return found

    def _fault(self, sentence: Sentence, text: str) -> str | None:
        if self.processor.is_verbatim:  # an imported model answers as Moses would
            return None
        languages = self.processor.source_language, self.processor.target_language
        source, target = map(base_language, languages)
        atoms = sentence.atoms.values()
        return fault(sentence.expected(), text, atoms, (source, target), sentence.syntax)

    def _untranslated(self, sentence: Sentence) -> Output:
        logging.getLogger(__name__).warning(
            "left as it is, since no translation kept its fields, tags and numbers: %.80r",
            sentence.typed,
        )
        draft = Draft.untranslated(self.decoder.model.features.width, range(len(sentence.tokens)))
        text = sentence.typed if sentence.layout else " ".join(sentence.typed.splitlines())
        return Output(sentence, draft, text, self.decoder, passes=False)


def _as_found(_row: int, derivations: Derivations) -> Derivations:
    return derivations
