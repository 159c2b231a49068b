"""The one path from text to translation."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field, replace
from functools import lru_cache
from itertools import islice, repeat, starmap
from os import PathLike
from typing import TYPE_CHECKING, Any

from preorder.core import storage
from preorder.core.errors import PreorderError
from preorder.corpus.languages import Languages
from preorder.corpus.sentence import Sentence
from preorder.decode.decoder import Decoder
from preorder.decode.features import Weights
from preorder.decode.settings import (
    GRAPHS_ARE_MONOTONE,
    MAX_DISTORTION_LIMIT,
    MAX_NBEST,
    MAX_STACK_SIZE,
    SearchSettings,
)
from preorder.messages.atoms import Atom
from preorder.messages.frames import Frame
from preorder.messages.message import Answer, Message, Rating
from preorder.messages.patterns import Kind
from preorder.model import folder
from preorder.model.arguments import (
    check_list_size,
    checked_lines,
    checked_messages,
    checked_number,
    checked_path,
)
from preorder.model.batch import Batch
from preorder.model.decoder_input import DecoderInput
from preorder.model.drafts import Draft
from preorder.model.finishing import Finisher, Output
from preorder.model.glossary import Glossary
from preorder.model.grapher import Grapher
from preorder.model.knowledge import Knowledge
from preorder.model.lessons import Material, approved_in
from preorder.model.reorderer import Reorderer
from preorder.model.scoring import load_log_linear, with_near_matches
from preorder.model.signs import COMPARED
from preorder.model.translation import Translation, translations

if TYPE_CHECKING:
    from preorder.model.teaching import Teacher


@dataclass(frozen=True)
class Translator:
    """Safe to call from several threads. A line's result never depends on the other lines."""

    reorderer: Reorderer
    decoder: Decoder
    grapher: Grapher = field(default_factory=Grapher)
    glossary: Glossary | None = None
    knowledge: Knowledge = field(default_factory=Knowledge)

    @staticmethod
    def load(
        path: str | PathLike[str],
        *,
        distortion_limit: int | None = None,
        stack_size: int | None = None,
        glossary: Mapping[str, str] | str | PathLike[str] | None = None,
        glossary_encoding: str = "utf-8",
        memory: bool = True,
        threads: int | None = None,
    ) -> Translator:
        """Open a model folder, by default with its own search settings and all CPUs.

        The weights are those tuned for the nearest distortion limit. A glossary maps terms to the
        translations that they must get, or names a TSV, CSV, XLSX or TBX file of them. Without
        `memory`, no approved translation comes back as it is, and no near match is sought.
        """
        path = checked_path("the model", path)
        stored = folder.ModelFolder.open(path)
        changes = {}
        if distortion_limit is not None:
            changes["distortion_limit"] = checked_number(
                "the distortion limit", distortion_limit, 0, MAX_DISTORTION_LIMIT
            )
        if stack_size is not None:
            changes["stack_size"] = checked_number("the stack size", stack_size, 1, MAX_STACK_SIZE)
        search = stored.description.search.model_copy(update=changes)
        reorderer = Reorderer.load(path, threads)
        with storage.private_copies():
            model = load_log_linear(stored.scoring, reorderer.processor)
            grapher = Grapher.from_parts(stored.reordering, model.table)
            knowledge = Knowledge.load(stored, reorderer.processor, memory)
        if not folder.Origin.of(path) == reorderer.origin == stored.origin:
            raise PreorderError(f"{path} was replaced while it was loaded: load it again")
        if grapher.branches and search.distortion_limit:
            raise PreorderError(GRAPHS_ARE_MONOTONE)
        decoder = Decoder(model, stored.weights(model.features, search.distortion_limit), search)
        terms = None
        if isinstance(glossary, Mapping):
            terms = Glossary(glossary.items(), reorderer.processor)
        elif glossary:
            file = checked_path("a glossary that is no mapping", glossary)
            terms = Glossary.read(file, reorderer.processor, glossary_encoding)
        decoder = with_near_matches(decoder, knowledge.near_bonus)
        return Translator(reorderer, decoder, grapher, terms, knowledge)

    def __reduce__(self) -> tuple[Any, ...]:
        """Pickle the folder's path and the settings: another process loads the same files."""
        origin, known = folder.unchanged(self.reorderer.origin), self.knowledge
        opening = origin, self.decoder.settings, self.reorderer.threads, known.recalls
        return _unpickle, ((*opening, len(known.lessons)), self.glossary)

    def translate(self, lines: Iterable[str], pretokenized: bool = False) -> list[str]:
        """One translation for each line. Pretokenized input gives tokenized output."""
        found = self._found(list(checked_lines(lines)), 1, 1, False, pretokenized)
        return [best.text for best, *_ in found]

    def nbest(
        self, lines: Iterable[str], count: int = 1, pretokenized: bool = False
    ) -> list[list[Translation]]:
        """Up to `count` distinct translations of each line, best first, with scores and links."""
        found = self._lists(lines, count, True, pretokenized)
        return [translations(own[:count], self.knowledge.ratings(own)) for own in found]

    def scored(self, lines: Iterable[str], count: int, pretokenized: bool) -> list[list[Output]]:
        """The same lists, sparing the work on their links and confidence."""
        return [own[:count] for own in self._lists(lines, count, False, pretokenized)]

    def _lists(
        self, lines: Iterable[str], count: int, with_phrases: bool, pretokenized: bool
    ) -> list[list[Output]]:
        count = checked_number("the length of an n-best list", count, 1, MAX_NBEST)
        return self._found(list(checked_lines(lines)), count, COMPARED, with_phrases, pretokenized)

    def traced(self, text: str | Message, pretokenized: bool) -> tuple[list[Output], DecoderInput]:
        """Enough of a text's translations to rate the first, and what the decoder got for that."""
        (outputs,) = self._found([text], 1, COMPARED, True, pretokenized)
        return outputs, self._input([outputs[0].sentence], pretokenized)

    def translate_messages(self, messages: Iterable[Message]) -> list[str]:
        """Translate texts of any number of sentences, keeping their layout."""
        return [
            best.text for best, *_ in self._found(list(checked_messages(messages)), 1, 1, False)
        ]

    def rated(self, messages: Iterable[Message]) -> list[Answer]:
        """The same, each with its origin and confidence."""
        return [best for best, *_ in self.answers(messages, 1, rated=True)]

    def answers(self, messages: Iterable[Message], count: int, rated: bool) -> list[list[Answer]]:
        """Up to `count` distinct translations of each text, best first. Rating takes longer."""
        count = checked_number("the number of alternatives", count, 1, MAX_NBEST)
        answers = []
        for outputs in self._found(
            list(checked_messages(messages)), count, COMPARED * rated, False
        ):
            ratings = self.knowledge.ratings(outputs) if rated else repeat(None)
            distinct: dict[str, Rating | None] = {}
            for each, rating in zip(outputs[:count], ratings, strict=False):
                distinct.setdefault(each.text, rating)
            answers.append(list(starmap(Answer, distinct.items())))
        return answers

    def learn(self, corpus: Material) -> int:
        """Add approved translations to this translator and to its folder. Returns how many.

        Give pairs of a source, which may be a `Message`, and its translation; or a corpus's path.
        """

        def teacher() -> Teacher:
            from preorder.model.teaching import Teacher

            return Teacher(self.reorderer, self.decoder.model.table, self.decoder.model.lm)

        return self.knowledge.lessons.learn(teacher, approved_in(corpus, self._languages))

    def _recall(self, text: str | Message, sentence: Sentence) -> Output | None:
        """The approved translation of a text that has been read, unless the glossary forbids it."""
        if not (recalled := self.knowledge.recall(text, self._languages)):
            return None
        draft = Draft.recalled(self.decoder.model.features.width, sentence, recalled.text)
        output = Output(sentence, draft, recalled.text, self.decoder, recalled=recalled.confidence)
        return output if not self.glossary or self.glossary.allows(output) else None

    def read(self, lines: Iterable[str], pretokenized: bool = False) -> DecoderInput:
        read = self.reorderer.processor.read
        return self._input(
            (read(line, pretokenized) for line in checked_lines(lines)), pretokenized
        )

    def best_of(self, source: DecoderInput) -> tuple[list[str], list[Draft]]:
        """Each line's machine translation, and its draft."""
        best = [outputs[0] for outputs in self._outputs(source, 1, with_phrases=False)]
        return [each.text for each in best], [each.draft for each in best]

    @property
    def weights(self) -> Weights:
        """Of every feature that a translation may have."""
        adapted = self.knowledge.adapted(self.decoder, self.reorderer.processor)
        decoder = adapted.decoder if adapted else self.decoder
        own, further = (x.model.features.named(x.weights) for x in (self.decoder, decoder))
        return own | further

    @property
    def _languages(self) -> Languages:
        processor = self.reorderer.processor
        return Languages(processor.source_language, processor.target_language)

    def _found(
        self,
        texts: Sequence[str | Message],
        count: int,
        least: int,
        with_phrases: bool,
        as_tokens: bool = False,
    ) -> list[list[Output]]:
        """What the memory has for each text. If that is under `count`, machine translations follow:
        as many, or else `least`."""
        processor = self.reorderer.processor
        if count > 1:
            check_list_size(texts, count)
        sentences = [processor.read(text, as_tokens) for text in texts]
        fits = processor.settings.pretokenized or not as_tokens  # the memory is as the corpus was
        recalled = (fits and self._recall(*pair) for pair in zip(texts, sentences, strict=True))
        found = [[output] if output else [] for output in recalled]
        if lines := [line for line, own in enumerate(found) if len(own) < count]:
            source = self._input((sentences[line] for line in lines), as_tokens)
            for line, outputs in zip(
                lines, self._outputs(source, max(count, least), with_phrases), strict=True
            ):
                known = [each.text for each in found[line]]
                found[line] += (each for each in outputs if each.text not in known)
        return found

    def _input(self, sentences: Iterable[Sentence], pretokenized: bool = False) -> DecoderInput:
        return DecoderInput.read(self.reorderer, self.grapher, sentences, pretokenized)

    def _outputs(self, source: DecoderInput, count: int, with_phrases: bool) -> list[list[Output]]:
        source = source._replace(batch=self._with_frames(source.batch))
        if not self.glossary:
            return self._decoded(source, count, with_phrases)

        def again(sentences: list[Sentence]) -> list[list[Output]]:
            return self._decoded(self._input(sentences, source.batch.pretokenized), count, True)

        known = self.decoder.model.table.target_vocabulary
        return self.glossary.enforce(self._decoded(source, count, True), again, known)

    def _decoded(self, source: DecoderInput, count: int, with_phrases: bool) -> list[list[Output]]:
        """Only a text with some word of the learnt pairs is translated with those."""
        finisher = Finisher(self.reorderer.processor, self.decoder, self.reorderer.threads)
        if not (adapted := self.knowledge.adapted(self.decoder, self.reorderer.processor)):
            return finisher.outputs(source, count, with_phrases)
        are_plain = [adapted.words.isdisjoint(each.words) for each in source.batch.sentences]
        found: dict[int, list[Output]] = {}
        for is_plain, decoder in ((True, self.decoder), (False, adapted.decoder)):
            if lines := [line for line, its in enumerate(are_plain) if its == is_plain]:
                own = finisher._replace(decoder=decoder)
                found |= zip(
                    lines, own.outputs(source.take(lines), count, with_phrases), strict=True
                )
        return [found[line] for line in range(len(found))]

    def _with_frames(self, batch: Batch) -> Batch:
        """The same, with each ICU frame's branches translated."""
        frames = {
            (line, at): Frame.parse(atom.text, sentence.syntax)
            for line, sentence in enumerate(batch.sentences)
            for at, atom in sentence.atoms.items()
            if atom.kind == Kind.FRAME
        }
        if not (branches := [each for frame in frames.values() for each in frame.branches]):
            return batch
        translated = iter(self.translate_messages(branches))
        atoms = [dict(sentence.atoms) for sentence in batch.sentences]
        for (line, at), frame in frames.items():
            text = frame.filled(list(islice(translated, len(frame.branches))))
            atoms[line][at] = Atom(text, Kind.FRAME)
        sentences = [
            each._replace(atoms=own) for each, own in zip(batch.sentences, atoms, strict=True)
        ]
        return replace(batch, sentences=sentences)


def _unpickle(opening: tuple[Any, ...], glossary: Glossary | None) -> Translator:
    return replace(_reopen(*opening), glossary=glossary)


@lru_cache(4)  # a pool sends the model anew with every task
def _reopen(
    origin: folder.Origin, search: SearchSettings, threads: int, memory: bool, _learnt: int
) -> Translator:
    settings = search.model_dump(include={"distortion_limit", "stack_size"})
    return Translator.load(origin.path, memory=memory, threads=threads, **settings)
