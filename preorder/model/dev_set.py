"""A dev set as tuning sees it: n-best lists with their BLEU statistics."""

import numpy as np

from preorder.core.errors import PreorderError
from preorder.core.text import Text, Vocabulary
from preorder.corpus.processor import TextProcessor
from preorder.corpus.spacing import without_joiner
from preorder.corpus.tokenizers.base import Tokenized, Tokenizer, split_at_spaces
from preorder.decode.decoder import Decoder
from preorder.decode.derivations import Derivations
from preorder.decode.inputs import Inputs
from preorder.decode.log_linear import LogLinearModel
from preorder.decode.settings import SearchSettings
from preorder.decode.sources.indexed import extracted_for
from preorder.messages.atoms import pair_ends
from preorder.model.decoder_input import DecoderInput
from preorder.tune.bleu import BleuScorer
from preorder.tune.pool import Pool


class DevSet:
    """Lines that are empty, or too long to decode in one piece, are left out.

    BLEU here is on the models' own tokens and ignores case, which spares writing out every entry.
    """

    def __init__(
        self,
        processor: TextProcessor,
        source: DecoderInput,
        references: list[list[str]],
        model: LogLinearModel,
        characters: bool,
    ) -> None:
        rows_by_line = source.rows_by_line()
        whole = [line for line, rows in enumerate(rows_by_line) if len(rows) == 1]
        if not whole:
            raise PreorderError("the dev set has no line to tune on: give it a sentence a line")
        rows = np.array([rows_by_line[line][0] for line in whole])
        self._words, self._graphs = source.batch.words.take(rows), source.graphs.take(rows)
        inputs = Inputs(self._words, self._graphs)
        self._model = model.extended([], table=extracted_for(model.table, inputs))

        settings = processor.settings
        split = (
            split_at_spaces
            if settings.pretokenized
            else Tokenizer(processor.target_language, settings.split_hyphens)
        )
        tokenized = [[_scored(split(column[line])) for column in references] for line in whole]
        copies = (model.respelt(word) or word for word in self._words.vocabulary.words)
        words = Text(self._words.sentences, Vocabulary(map(_unit, copies)))
        self._scorer = BleuScorer(words, tokenized, map(_unit, model.vocabulary.words), characters)

    def decode(
        self,
        search: SearchSettings,
        nbest: int,
        threads: int,
        weights: np.ndarray,
    ) -> Pool:
        def assess(row: int, derivations: Derivations) -> tuple[np.ndarray, np.ndarray]:
            return derivations.features, self._scorer.statistics(row, derivations)

        decoder = Decoder(self._model, self._model.features.named(weights), search)
        lists = decoder.decode(self._words, self._graphs, assess, nbest, threads)
        features, statistics = zip(*lists, strict=True)
        return Pool(
            np.repeat(np.arange(len(features)), list(map(len, features))),
            np.ascontiguousarray(np.concatenate(features).T, np.float32),
            np.concatenate(statistics),
        )


def _scored(reference: Tokenized) -> list[str]:
    """The decoder writes no ends of spans."""
    ends = {end for span in pair_ends(reference.atoms).items() for end in span}
    return [_unit(word) for place, word in enumerate(reference.masked()) if place not in ends]


def _unit(word: str) -> str:
    return without_joiner(word).lower()
