"""All the models that score a translation."""

from dataclasses import dataclass
from pathlib import Path

from preorder.decode.features import FLAT_TUPLE_WEIGHTS, FLAT_WEIGHTS, Weights
from preorder.decode.target_tags import TargetTagModel
from preorder.decode.tuple_model import TupleModel
from preorder.lm.model import LanguageModel
from preorder.phrases.table import PhraseTable


@dataclass(frozen=True)
class Models:
    table: PhraseTable
    lm: LanguageModel
    tuples: TupleModel | None = None
    target_tags: TargetTagModel | None = None
    source_tags: LanguageModel | None = None  # of the source's tags, in the target's order

    @staticmethod
    def load(
        table: Path,
        lm: Path,
        tuples: Path | None = None,
        target_tags: Path | None = None,
        source_tags: Path | None = None,
    ) -> "Models":
        return Models(
            PhraseTable.load(table),
            LanguageModel.load(lm),
            TupleModel.load(tuples) if tuples else None,
            TargetTagModel.load(target_tags) if target_tags else None,
            LanguageModel.load(source_tags) if source_tags else None,
        )

    @property
    def ngrams(self) -> tuple[LanguageModel | None, ...]:
        """In the order of `features.WORDS` and its fellows."""
        tuples, tags = (model.lm if model else None for model in (self.tuples, self.target_tags))
        return self.lm, tuples, tags, self.source_tags

    @property
    def absent(self) -> list[str]:
        """The features of the n-gram models that it lacks."""
        return [name for name in ("tuples", "target_tags", "source_tags") if not vars(self)[name]]

    def flat_weights(self) -> Weights:
        """Where tuning starts."""
        flat = FLAT_TUPLE_WEIGHTS if self.table.units == "tuples" else FLAT_WEIGHTS
        return flat | {name: [0.0] for name in self.absent}
