"""Translating with a saved model."""

from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass
from os import PathLike
from pathlib import Path

from preorder.core.errors import PreorderError
from preorder.core.ragged import Ragged
from preorder.corpus.sentence import Sentence
from preorder.corpus.spacing import without_joiner
from preorder.decode.decoder import Decoder
from preorder.decode.features import to_named
from preorder.decode.settings import MAX_DISTORTION_LIMIT, MAX_NBEST, MAX_STACK_SIZE
from preorder.lm.model import LanguageModel
from preorder.model import folder
from preorder.model.batch import Batch
from preorder.model.glossary import Glossary
from preorder.model.reorderer import Reorderer
from preorder.model.translation import Draft, Translation, drafts, join_pieces
from preorder.phrases.table import PhraseTable


@dataclass(frozen=True)
class Translator:
    """Safe to call from several threads. A line's result never depends on the other lines."""

    reorderer: Reorderer
    decoder: Decoder
    glossary: Glossary | None = None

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
        path = Path(path)
        description = folder.describe(path)
        changes = {}
        if distortion_limit is not None:
            _check_range("the distortion limit", distortion_limit, 0, MAX_DISTORTION_LIMIT)
            changes["distortion_limit"] = distortion_limit
        if stack_size is not None:
            _check_range("the stack size", stack_size, 1, MAX_STACK_SIZE)
            changes["stack_size"] = stack_size
        search = description.search.model_copy(update=changes)
        table, lm = PhraseTable.load(path / folder.TABLE), LanguageModel.load(path / folder.LM)
        decoder = Decoder(table, lm, description.weights_for(search.distortion_limit), search)
        reorderer = Reorderer.load(path, threads)
        if isinstance(glossary, Mapping):
            return Translator(reorderer, decoder, Glossary(glossary.items(), reorderer.processor))
        terms = Glossary.read(Path(glossary), reorderer.processor) if glossary else None
        return Translator(reorderer, decoder, terms)

    def translate(self, lines: Iterable[str], pretokenized: bool = False) -> list[str]:
        """One translation for each line. Pretokenized input gives tokenized output."""
        return self.translate_graphs(*self._arrange(lines, pretokenized))

    def nbest(
        self, lines: Iterable[str], count: int = 1, pretokenized: bool = False
    ) -> list[list[Translation]]:
        """Up to `count` distinct translations of each line, best first, with scores and links."""
        _check_range("the length of an n-best list", count, 1, MAX_NBEST)
        batch, graphs = self._arrange(lines, pretokenized)
        return [
            [self._explained(sentence, draft, pretokenized) for draft in found]
            for sentence, found in self._decode(batch, graphs, count, with_phrases=True)
        ]

    def translate_graphs(self, batch: Batch, graphs: Ragged) -> list[str]:
        """Translate a batch that is already preordered."""
        write = self.reorderer.processor.write
        return [
            write(sentence, best.words, batch.pretokenized)
            for sentence, (best,) in self._decode(batch, graphs, 1, with_phrases=False)
        ]

    def read(self, lines: Iterable[str], pretokenized: bool = False) -> Batch:
        marks = [self.glossary.apply] if self.glossary else []
        return Batch.read(self.reorderer.processor, lines, pretokenized, *marks)

    def _arrange(self, lines: Iterable[str], pretokenized: bool) -> tuple[Batch, Ragged]:
        batch = self.read(lines, pretokenized)
        return batch, self.reorderer.graphs(batch, self.reorderer.parse(batch))

    def _decode(
        self, batch: Batch, graphs: Ragged, count: int, with_phrases: bool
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

    def _explained(self, sentence: Sentence, draft: Draft, pretokenized: bool) -> Translation:
        return Translation(
            text=self.reorderer.processor.write(sentence, draft.words, pretokenized),
            score=draft.score,
            features=to_named(draft.features),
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


def _check_range(name: str, value: int, low: int, high: int) -> None:
    if not low <= value <= high:
        raise PreorderError(f"{name} must be from {low} to {high:,}, not {value}")
