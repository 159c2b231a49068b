"""A log-linear model without its weights: where options come from, and all that scores them."""

from collections.abc import Sequence

import numpy as np

from preorder.core.ragged import Ragged
from preorder.core.text import Vocabulary
from preorder.decode.features import Feature, FeatureList
from preorder.decode.inputs import ARC_FEATURES, Inputs
from preorder.decode.options import Unscored
from preorder.decode.pairs import PhrasePairs
from preorder.decode.records import NONE, ORIENTATION_SCORES
from preorder.decode.rescoring import Rescorer
from preorder.decode.settings import PENALTIES
from preorder.decode.sources.copying import Copying
from preorder.decode.sources.forced import Forcing
from preorder.decode.sources.guessing import Guessing
from preorder.decode.sources.indexed import source_of
from preorder.decode.sources.interface import Matches, OptionSource
from preorder.decode.stateless.interface import load_stateless
from preorder.decode.streams import NgramModel, OptionNgrams, SourceTagNgrams, WordNgrams
from preorder.lm.model import LanguageModel
from preorder.phrases.faithfulness import Faithfulness
from preorder.phrases.spelling import Phrases
from preorder.unknown.guesser import Guesser

REORDERING = Feature("reordering", (0.3,) * ORIENTATION_SCORES)
DISTORTION = Feature("distortion", (0.3,))

# An n-gram translation system has no phrase probabilities, orientations or phrase penalty.
_TUPLE_SYSTEM_STARTS: dict[str, tuple[float | None, ...]] = {
    "translation": (None, 0.6, None, 0.4),
    "reordering": (None,) * ORIENTATION_SCORES,
    "tuples": (0.5,),
    "target_tags": (0.3,),
    "word_penalty": (-2.3,),
    "phrase_penalty": (None,),
}


class LogLinearModel:
    def __init__(
        self,
        table: Phrases,
        lm: LanguageModel,
        ngrams: Sequence[NgramModel] = (),
        *,
        sources: Sequence[OptionSource] = (),
        stateless: Sequence[str] = PENALTIES,
        rescorers: Sequence[Rescorer] = (),
        branches: bool = False,
        guard: Faithfulness | None = None,
        guesser: Guesser | None = None,
    ) -> None:
        """`ngrams` follow the language model, and `sources` the table, whose kind of orientations
        they share. With `branches`, the path through an input graph is scored too. `guard` filters
        a stored table's options, and `guesser` takes the words that have none."""
        self.table, self.lm, self.rescorers, self.guesser = table, lm, rescorers, guesser
        self._given = ngrams, sources, stateless, branches, guard
        offering = [source_of(table, guard), *sources, *([Guessing(guesser)] if guesser else [])]
        copying = Copying()
        self.sources: list[OptionSource] = [*offering, Forcing(table.target_vocabulary), copying]
        ngrams = [WordNgrams("language_model", lm, 0.5), *ngrams]
        self.option_ngrams = [each for each in ngrams if isinstance(each, OptionNgrams)]
        self.arc_ngrams = [each for each in ngrams if isinstance(each, SourceTagNgrams)]
        self._stateless = list(map(load_stateless, stateless))
        self.arc_features = ARC_FEATURES if branches else ()

        features = [
            *_features_of(offering),
            REORDERING,
            DISTORTION,
            *(each.feature for each in ngrams),
            *(each.feature for each in self._stateless),
            *copying.features,
            *self.arc_features,
            *(each.feature for each in rescorers),
        ]
        starts = _TUPLE_SYSTEM_STARTS if table.units == "tuples" else {}
        self.features = FeatureList(
            each.starting_at(*starts[each.name]) if each.name in starts else each
            for each in features
        )
        self.option_features = FeatureList(
            [
                *_features_of(self.sources),
                *(each.feature for each in self._stateless),
            ]
        )
        """Those whose values an option carries in its row."""
        self.vocabulary, self._word_ids = _joint_vocabulary(self.sources)

    def extended(
        self,
        sources: Sequence[OptionSource],
        ngrams: Sequence[NgramModel] = (),
        without: Feature | None = None,
        table: Phrases | None = None,
    ) -> LogLinearModel:
        """`without` is the feature of a rescorer to leave out, and `table` replaces its own."""
        own_ngrams, own_sources, stateless, branches, guard = self._given
        return LogLinearModel(
            table or self.table,
            self.lm,
            [*own_ngrams, *ngrams],
            sources=[*own_sources, *sources],
            stateless=stateless,
            rescorers=[each for each in self.rescorers if each.feature != without],
            branches=branches,
            guard=guard,
            guesser=self.guesser,
        )

    def respelt(self, word: str) -> str | None:
        """The target's spelling of a source word that an option copies, if it gets one."""
        return self.guesser.respelt(word) if self.guesser else None

    def candidates(self, number: int, inputs: Inputs, matches: Matches) -> Unscored:
        """Those of the source with this number, each with its row of values and its tokens."""
        source = self.sources[number]
        candidates = source.candidates(inputs, matches)
        words = candidates.words.with_values(self._word_ids[number][candidates.words.values])
        pairs = PhrasePairs(
            inputs, matches.paths, candidates.offsets, words, candidates.links, self.vocabulary
        )
        columns = self.option_features.columns
        values = np.zeros((len(pairs), self.option_features.width), np.float32)
        values[:, columns(*source.features)] = candidates.values
        for feature, values_of in self._stateless:
            values[:, columns(feature)] = np.reshape(values_of(pairs), (len(pairs), feature.width))
        tokens = Ragged.concatenate([ngrams.tokens(pairs) for ngrams in self.option_ngrams])
        return Unscored(
            candidates.offsets, words, candidates.links, values, candidates.orientations, tokens
        )


def _features_of(sources: Sequence[OptionSource]) -> list[Feature]:
    """Sources may share a feature."""
    return list(dict.fromkeys(feature for source in sources for feature in source.features))


def _joint_vocabulary(sources: list[OptionSource]) -> tuple[Vocabulary, list[np.ndarray]]:
    """The first source's target words, then those that the others add, and each one's ids there.

    The ids end with NONE, so that a copy stays a copy.
    """
    first = sources[0].vocabulary
    others = (each.vocabulary for each in sources if each.vocabulary is not first)
    added = dict.fromkeys(word for each in others for word in each.words if word not in first.ids)
    joint = Vocabulary([*first.words, *added]) if added else first
    ids = (
        np.arange(len(first)) if each.vocabulary is first else joint.encode(each.vocabulary.words)
        for each in sources
    )
    return joint, [np.append(each, NONE).astype(np.int32) for each in ids]
