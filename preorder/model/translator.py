"""The one path from text to translation: `read`, the decoder, and writing its words out."""

from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass, field, replace
from functools import lru_cache
from os import PathLike
from typing import Any

from preorder.core.errors import PreorderError
from preorder.corpus.sentence import Sentence
from preorder.corpus.spacing import without_joiner
from preorder.decode.decoder import Decoder
from preorder.decode.settings import (
    GRAPHS_ARE_MONOTONE,
    MAX_DISTORTION_LIMIT,
    MAX_NBEST,
    MAX_STACK_SIZE,
    SearchSettings,
)
from preorder.messages.message import Message
from preorder.model import folder
from preorder.model.arguments import checked_number, checked_path
from preorder.model.decoder_input import DecoderInput
from preorder.model.glossary import Glossary
from preorder.model.grapher import Grapher
from preorder.model.paragraphs import translate_paragraphs
from preorder.model.reorderer import Reorderer
from preorder.model.scoring import load_log_linear
from preorder.model.translation import Draft, Translation, drafts, join_pieces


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
        model = load_log_linear(stored.scoring)
        grapher = Grapher.from_parts(stored.reordering, model.table)
        if grapher.branches and search.distortion_limit:
            raise PreorderError(GRAPHS_ARE_MONOTONE)
        decoder = Decoder(model, stored.weights(model.features, search.distortion_limit), search)
        reorderer = Reorderer.load(path, threads)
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
        processor = self.reorderer.processor
        return translate_paragraphs(
            [message.text for message in messages],
            processor.source_language,
            processor.target_language,
            lambda lines: [[each.text for each in found] for found in self.nbest(lines, count)],
        )

    def read(self, lines: Iterable[str], pretokenized: bool = False) -> DecoderInput:
        marks = [self.glossary.apply] if self.glossary else []
        return DecoderInput.read(self.reorderer, self.grapher, lines, pretokenized, *marks)

    def best_of(self, source: DecoderInput) -> tuple[list[str], list[Draft]]:
        """Each line's translation, and its draft."""
        lines, found = [], []
        for sentence, (best,) in self._decode(source, 1, with_phrases=False):
            lines.append(self._written(sentence, best, source.batch.pretokenized))
            found.append(best)
        return lines, found

    def nbest_of(self, source: DecoderInput, count: int) -> list[list[Translation]]:
        return [
            [self._explained(sentence, draft, source.batch.pretokenized) for draft in found]
            for sentence, found in self._decode(source, count, with_phrases=True)
        ]

    def _decode(
        self, source: DecoderInput, count: int, with_phrases: bool
    ) -> Iterator[tuple[Sentence, list[Draft]]]:
        batch, width = source.batch, self.decoder.model.features.width
        results = self.decoder.decode(
            batch.words,
            source.graphs,
            lambda _, derivations: drafts(self.decoder, derivations, with_phrases),
            count,
            self.reorderer.threads,
        )
        for sentence, pieces in zip(batch.sentences, batch.by_line(results), strict=True):
            yield sentence, join_pieces(pieces, count) if pieces else [Draft.empty(width)]

    def _written(self, sentence: Sentence, draft: Draft, pretokenized: bool) -> str:
        return self.reorderer.processor.write(sentence, draft.words, pretokenized)

    def _explained(self, sentence: Sentence, draft: Draft, pretokenized: bool) -> Translation:
        return Translation(
            text=self._written(sentence, draft, pretokenized),
            score=draft.score,
            features=self.decoder.model.features.named(draft.features),
            source=sentence.tokens,
            target=[
                without_joiner(word) if word else _copied(sentence, source)
                for word, source in draft.words
            ],
            links=sorted(
                (source, target)
                for target, (_, source) in enumerate(draft.words)
                if source is not None
            ),
            phrases=draft.phrases,
        )


def _copied(sentence: Sentence, source: int | None) -> str:
    assert source is not None, "a copy always has its source"
    return sentence.placeholders.get(source, sentence.tokens[source])


def _unpickle(
    origin: folder.Origin, search: SearchSettings, threads: int, glossary: Glossary | None
) -> Translator:
    return replace(_reopen(origin, search, threads), glossary=glossary)


@lru_cache(4)  # a pool sends the model anew with every task
def _reopen(origin: folder.Origin, search: SearchSettings, threads: int) -> Translator:
    limit, size = search.distortion_limit, search.stack_size
    return Translator.load(origin.path, distortion_limit=limit, stack_size=size, threads=threads)
