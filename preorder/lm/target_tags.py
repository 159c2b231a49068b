"""An n-gram model of the target's tags, with one tag for each word."""

from collections.abc import Iterable
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path

import numpy as np

from preorder.classes.model import WordClasses
from preorder.core import storage
from preorder.core.text import Text, Vocabulary
from preorder.corpus.rows import corpus_rows
from preorder.lm.estimate import Estimator
from preorder.lm.mixture import estimate_mixture
from preorder.lm.model import LanguageModel
from preorder.lm.pruning import for_tags
from preorder.lm.settings import LanguageModelSettings

KIND = "target-tag model"


@dataclass(frozen=True)
class TargetTagModel:
    lm: LanguageModel
    classes: WordClasses

    @staticmethod
    def train(
        text: Text,
        classes: WordClasses,
        settings: LanguageModelSettings,
        rows: Path | None = None,
        dev: Text | None = None,
        scratch: Path | None = None,
    ) -> TargetTagModel:
        """With a prepared corpus's `rows` and a `dev` text, its corpora are weighted."""

        def as_tags(words: Text) -> Text:
            tags = classes.names.decode(classes.of(words.vocabulary.words))
            return Text(words.sentences, Vocabulary(tags))

        texts = list(map(as_tags(text).take, corpus_rows(rows, len(text))))
        estimator = Estimator(texts, settings, scratch=scratch, pruning=for_tags)
        lm = estimate_mixture(estimator, texts, None if dev is None else as_tags(dev))
        return TargetTagModel(lm, classes)

    def encode(self, words: Iterable[str]) -> np.ndarray:
        """The model's id of each word's tag, and then that of an unknown word's."""
        return self._tag_ids[np.append(self.classes.of(words), self.classes.classes[-1])]

    @cached_property
    def _tag_ids(self) -> np.ndarray:
        return self.lm.encode(self.classes.names.words)

    def save(self, path: Path) -> None:
        with storage.new_folder(path, KIND) as folder:
            self.lm.save(folder / "lm")
            self.classes.save(folder / "classes")

    @staticmethod
    def load(path: Path) -> TargetTagModel:
        storage.load(path, KIND)
        return TargetTagModel(LanguageModel.load(path / "lm"), WordClasses.load(path / "classes"))
