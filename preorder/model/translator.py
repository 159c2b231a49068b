"""The one path from text to translation."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field, replace
from functools import lru_cache
from itertools import islice
from os import PathLike
from typing import Any

from preorder.core.errors import PreorderError
from preorder.corpus.sentence import Sentence
from preorder.decode.decoder import Decoder
from preorder.decode.settings import (
    GRAPHS_ARE_MONOTONE,
    MAX_DISTORTION_LIMIT,
    MAX_NBEST,
    MAX_STACK_SIZE,
    SearchSettings,
)
from preorder.messages.atoms import Atom
from preorder.messages.frames import Frame
from preorder.messages.message import Message
from preorder.messages.patterns import Kind
from preorder.model import folder
from preorder.model.arguments import checked_lines, checked_messages, checked_number, checked_path
from preorder.model.batch import Batch
from preorder.model.decoder_input import DecoderInput
from preorder.model.drafts import Draft
from preorder.model.finishing import Finisher, Output
from preorder.model.glossary import Glossary
from preorder.model.grapher import Grapher
from preorder.model.reorderer import Reorderer
from preorder.model.scoring import load_log_linear
from preorder.model.translation import Translation


@dataclass(frozen=True)
class Translator:
    """Safe to call from several threads. A line's result never depends on the other lines."""

    reorderer: Reorderer
    decoder: Decoder
    grapher: Grapher = field(default_factory=Grapher)
    glossary: Glossary | None = None

    @staticmethod
    def load(
        path: str | PathLike[str],
        *,
        distortion_limit: int | None = None,
        stack_size: int | None = None,
        glossary: Mapping[str, str] | str | PathLike[str] | None = None,
        glossary_encoding: str = "utf-8",
        threads: int | None = None,
    ) -> "Translator":
        """Open a model folder, by default with its own search settings and all CPUs.

        The weights are those tuned for the nearest distortion limit. A glossary maps terms to the
        translations that they must get, or names a TSV, CSV, XLSX or TBX file of them.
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
        model = load_log_linear(stored.scoring, reorderer.processor)
        grapher = Grapher.from_parts(stored.reordering, model.table)
        if grapher.branches and search.distortion_limit:
            raise PreorderError(GRAPHS_ARE_MONOTONE)
        decoder = Decoder(model, stored.weights(model.features, search.distortion_limit), search)
        terms = None
        if isinstance(glossary, Mapping):
            terms = Glossary(glossary.items(), reorderer.processor)
        elif glossary:
            file = checked_path("a glossary that is no mapping", glossary)
            terms = Glossary.read(file, reorderer.processor, glossary_encoding)
        return Translator(reorderer, decoder, grapher, terms)

    def __reduce__(self) -> tuple[Any, ...]:
        """Pickle the folder's path and the settings: another process maps the same files."""
        origin = folder.unchanged(self.reorderer.origin)
        return _unpickle, (origin, self.decoder.settings, self.reorderer.threads, self.glossary)

    def translate(self, lines: Iterable[str], pretokenized: bool = False) -> list[str]:
        """One translation for each line. Pretokenized input gives tokenized output."""
        return self.best_of(self.read(lines, pretokenized))[0]

    def nbest(
        self, lines: Iterable[str], count: int = 1, pretokenized: bool = False
    ) -> list[list[Translation]]:
        """Up to `count` distinct translations of each line, best first, with scores and links."""
        count = checked_number("the length of an n-best list", count, 1, MAX_NBEST)
        return self.nbest_of(self.read(lines, pretokenized), count)

    def translate_messages(self, messages: Iterable[Message]) -> list[str]:
        """Translate texts of any number of sentences, keeping their layout."""
        return [best for best, *_ in self.alternatives(messages, 1)]

    def alternatives(self, messages: Iterable[Message], count: int) -> list[list[str]]:
        """Up to `count` distinct translations of each text, best first."""
        count = checked_number("the number of alternatives", count, 1, MAX_NBEST)
        sentences = map(self.reorderer.processor.read, checked_messages(messages))
        found = self._outputs(self._input(sentences), count, with_phrases=False)
        return [list(dict.fromkeys(each.text for each in outputs)) for outputs in found]

    def read(self, lines: Iterable[str], pretokenized: bool = False) -> DecoderInput:
        read = self.reorderer.processor.read
        return self._input(
            (read(line, pretokenized) for line in checked_lines(lines)), pretokenized
        )

    def best_of(self, source: DecoderInput) -> tuple[list[str], list[Draft]]:
        """Each line's translation, and its draft."""
        best = [outputs[0] for outputs in self._outputs(source, 1, with_phrases=False)]
        return [each.text for each in best], [each.draft for each in best]

    def nbest_of(self, source: DecoderInput, count: int) -> list[list[Translation]]:
        found, features = (
            self._outputs(source, count, with_phrases=True),
            self.decoder.model.features,
        )
        return [[Translation.of(each, features) for each in outputs] for outputs in found]

    def _input(self, sentences: Iterable[Sentence], pretokenized: bool = False) -> DecoderInput:
        return DecoderInput.read(self.reorderer, self.grapher, sentences, pretokenized)

    def _outputs(self, source: DecoderInput, count: int, with_phrases: bool) -> list[list[Output]]:
        source = source._replace(batch=self._with_frames(source.batch))
        finisher = Finisher(self.reorderer.processor, self.decoder, self.reorderer.threads)
        if not self.glossary:
            return finisher.outputs(source, count, with_phrases)

        def again(sentences: list[Sentence]) -> list[list[Output]]:
            return finisher.outputs(self._input(sentences, source.batch.pretokenized), count, True)

        known = self.decoder.model.table.target_vocabulary
        return self.glossary.enforce(finisher.outputs(source, count, True), again, known)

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
        translations = iter(self.translate_messages(branches))
        atoms = [dict(sentence.atoms) for sentence in batch.sentences]
        for (line, at), frame in frames.items():
            text = frame.filled(list(islice(translations, len(frame.branches))))
            atoms[line][at] = Atom(text, Kind.FRAME)
        sentences = [
            each._replace(atoms=own) for each, own in zip(batch.sentences, atoms, strict=True)
        ]
        return replace(batch, sentences=sentences)


def _unpickle(
    origin: folder.Origin, search: SearchSettings, threads: int, glossary: Glossary | None
) -> Translator:
    return replace(_reopen(origin, search, threads), glossary=glossary)


@lru_cache(4)  # a pool sends the model anew with every task
def _reopen(origin: folder.Origin, search: SearchSettings, threads: int) -> Translator:
    limit, size = search.distortion_limit, search.stack_size
    return Translator.load(origin.path, distortion_limit=limit, stack_size=size, threads=threads)
