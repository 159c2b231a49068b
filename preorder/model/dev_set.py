"""A dev set as tuning sees it: n-best lists with their BLEU statistics."""

from itertools import islice, starmap

import numpy as np

from preorder.core.errors import PreorderError
from preorder.core.ragged import Ragged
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
from preorder.model.choices import best_choices
from preorder.model.decoder_input import DecoderInput
from preorder.tune.bleu import BleuScorer
from preorder.tune.pool import Pool

_List = tuple[np.ndarray, Ragged]  # the feature values and the units of some translations


class DevSet:
    """Lines with nothing to translate are left out.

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
        self._rows = {line: rows for line, rows in enumerate(source.rows_by_line()) if rows}
        if not self._rows:
            raise PreorderError("the dev set has no line to tune on: give it a sentence a line")
        self._words, self._graphs = source.batch.words, source.graphs
        inputs = Inputs(self._words, self._graphs)
        self._model = model.extended([], table=extracted_for(model.table, inputs))

        settings = processor.settings
        split = (
            split_at_spaces
            if settings.pretokenized
            else Tokenizer(processor.target_language, settings.split_hyphens)
        )
        tokenized = [[_scored(split(column[line])) for column in references] for line in self._rows]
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
        def spell(row: int, derivations: Derivations) -> _List:
            return derivations.features, self._scorer.spell(row, derivations)

        def assess(line: int, pieces: list[_List]) -> tuple[np.ndarray, np.ndarray]:
            features, units = _joined(pieces, weights, nbest)
            return features, self._scorer.statistics(line, units)

        decoder = Decoder(self._model, self._model.features.named(weights), search)
        pieces = decoder.decode(self._words, self._graphs, spell, nbest, threads)
        lines = (list(islice(pieces, len(rows))) for rows in self._rows.values())
        features, statistics = zip(*starmap(assess, enumerate(lines)), strict=True)
        return Pool(
            np.repeat(np.arange(len(features)), list(map(len, features))),
            np.ascontiguousarray(np.concatenate(features).T, np.float32),
            np.concatenate(statistics),
        )


def _joined(pieces: list[_List], weights: np.ndarray, count: int) -> _List:
    if len(pieces) == 1:
        return pieces[0]
    pieces = [each for each in pieces if len(each[0])] or pieces[:1]
    choices = best_choices([(features * weights).sum(axis=1) for features, _ in pieces], count)
    features, units = zip(*pieces, strict=True)
    choices += np.cumsum([0, *map(len, features[:-1])])
    parts = Ragged.concatenate(units).take(choices.ravel())
    whole = Ragged(parts.values, parts.offsets[:: len(pieces)].copy())
    return np.concatenate(features)[choices].sum(axis=1), whole


def _scored(reference: Tokenized) -> list[str]:
    """The decoder writes no ends of spans."""
    ends = {end for span in pair_ends(reference.atoms).items() for end in span}
    return [_unit(word) for place, word in enumerate(reference.masked()) if place not in ends]


def _unit(word: str) -> str:
    return without_joiner(word).lower()
