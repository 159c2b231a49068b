"""Translating with a saved model."""

from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass, field, replace
from functools import lru_cache
from os import PathLike
from typing import Any

from preorder.core.errors import PreorderError
from preorder.core.graphs import Graphs
from preorder.corpus.sentence import Sentence
from preorder.corpus.spacing import without_joiner
from preorder.decode.decoder import Decoder
from preorder.decode.features import to_named
from preorder.decode.models import Models
from preorder.decode.settings import (
    GRAPHS_ARE_MONOTONE,
    MAX_DISTORTION_LIMIT,
    MAX_NBEST,
    MAX_STACK_SIZE,
    SearchSettings,
)
from preorder.model import folder
from preorder.model.arguments import checked_number, checked_path
from preorder.model.batch import Batch
from preorder.model.glossary import Glossary
from preorder.model.grapher import Grapher
from preorder.model.reorderer import Reorderer
from preorder.model.translation import Draft, Translation, drafts, join_pieces


@dataclass(frozen=True)
class Translator:
    """Safe to call from several threads. A line's result never depends on the other lines."""

    reorderer: Reorderer
    decoder: Decoder
    grapher: Grapher = field(default_factory=Grapher)
    glossary: Glossary | None = None
    search: SearchSettings | None = None  # what it was loaded with

    @staticmethod
    def load(
        path: str | PathLike[str],
        *,
        distortion_limit: int | None = None,
        stack_size: int | None = None,
        glossary: Mapping[str, str] | str | PathLike[str] | None = None,
        threads: int | None = None,
    ) -> "Translator":
        """Open a model folder, by default with its own search settings and all CPUs.

        The weights are those tuned for the nearest distortion limit. A glossary maps terms to the
        translations that they must get, or names a tab-separated file of the two.
        """
        path = checked_path("the model", path)
        description = folder.describe(path)
        changes = {}
        if distortion_limit is not None:
            changes["distortion_limit"] = checked_number(
                "the distortion limit", distortion_limit, 0, MAX_DISTORTION_LIMIT
            )
        if stack_size is not None:
            changes["stack_size"] = checked_number("the stack size", stack_size, 1, MAX_STACK_SIZE)
        search = description.search.model_copy(update=changes)
        extras = (folder.TUPLES, folder.TARGET_TAGS, folder.SOURCE_TAGS)
        models = Models.load(
            path / folder.TABLE, path / folder.LM, *(folder.part(path, name) for name in extras)
        )
        classes, patterns = (folder.part(path, name) for name in (folder.CLASSES, folder.PATTERNS))
        grapher = Grapher.load(description.graph, classes, patterns, models.table)
        if grapher.branches and search.distortion_limit:
            raise PreorderError(GRAPHS_ARE_MONOTONE)
        decoder = Decoder(models, description.weights_for(search.distortion_limit), search)
        reorderer = Reorderer.load(path, threads)
        terms = None
        if isinstance(glossary, Mapping):
            terms = Glossary(glossary.items(), reorderer.processor)
        elif glossary:
            terms = Glossary.read(
                checked_path("a glossary that is no mapping", glossary), reorderer.processor
            )
        return Translator(reorderer, decoder, grapher, terms, search)

    def __reduce__(self) -> tuple[Any, ...]:
        """Pickle the folder's path and the settings: another process maps the same files."""
        origin = folder.unchanged(self.reorderer.origin)
        return _unpickle, (origin, self.search, self.reorderer.threads, self.glossary)

    def translate(self, lines: Iterable[str], pretokenized: bool = False) -> list[str]:
        """One translation for each line. Pretokenized input gives tokenized output."""
        return self.translate_graphs(*self._arrange(lines, pretokenized))[0]

    def nbest(
        self, lines: Iterable[str], count: int = 1, pretokenized: bool = False
    ) -> list[list[Translation]]:
        """Up to `count` distinct translations of each line, best first, with scores and links."""
        count = checked_number("the length of an n-best list", count, 1, MAX_NBEST)
        batch, graphs = self._arrange(lines, pretokenized)
        return [
            [self._explained(sentence, draft, pretokenized) for draft in found]
            for sentence, found in self._decode(batch, graphs, count, with_phrases=True)
        ]

    def translate_graphs(self, batch: Batch, graphs: Graphs) -> tuple[list[str], list[Draft]]:
        """Translate a batch that is already preordered: each line's text, and its draft."""
        write = self.reorderer.processor.write
        lines, found = [], []
        for sentence, (best,) in self._decode(batch, graphs, 1, with_phrases=False):
            lines.append(write(sentence, best.words, batch.pretokenized))
            found.append(best)
        return lines, found

    def read(self, lines: Iterable[str], pretokenized: bool = False) -> Batch:
        marks = [self.glossary.apply] if self.glossary else []
        return Batch.read(self.reorderer.processor, lines, pretokenized, *marks)

    def _arrange(self, lines: Iterable[str], pretokenized: bool) -> tuple[Batch, Graphs]:
        batch = self.read(lines, pretokenized)
        return batch, self.grapher.graphs(self.reorderer, batch, self.reorderer.parse(batch))

    def _decode(
        self, batch: Batch, graphs: Graphs, count: int, with_phrases: bool
    ) -> Iterator[tuple[Sentence, list[Draft]]]:
        results = self.decoder.decode(
            batch.words,
            graphs,
            lambda _, derivations: drafts(self.decoder, derivations, with_phrases),
            count,
            self.reorderer.threads,
        )
        for sentence, pieces in zip(batch.sentences, batch.by_line(results), strict=True):
            yield sentence, join_pieces(pieces, count)

    @property
    def _idle_features(self) -> list[str]:
        return self.decoder.models.absent + ([] if self.grapher.branches else ["path", "detours"])

    def _explained(self, sentence: Sentence, draft: Draft, pretokenized: bool) -> Translation:
        values = to_named(draft.features)
        return Translation(
            text=self.reorderer.processor.write(sentence, draft.words, pretokenized),
            score=draft.score,
            features={name: values[name] for name in values if name not in self._idle_features},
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
