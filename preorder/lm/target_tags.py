"""An n-gram model of the target's tags, with one tag for each word."""

from dataclasses import dataclass
from pathlib import Path

import numpy as np

from preorder.classes.model import WordClasses
from preorder.core import storage
from preorder.core.text import Text
from preorder.lm.estimate import estimate
from preorder.lm.model import LanguageModel
from preorder.lm.settings import LanguageModelSettings

KIND = "target-tag model"


@dataclass(frozen=True)
class TargetTagModel:
    lm: LanguageModel
    classes: WordClasses

    @staticmethod
    def train(
        text: Text, classes: WordClasses, settings: LanguageModelSettings
    ) -> "TargetTagModel":
        return TargetTagModel(estimate(classes.tag(text), settings), classes)

    def encode(self, words: list[str]) -> np.ndarray:
        """The model's id of each word's tag, and then that of an unknown word's."""
        ids = self.lm.encode(self.classes.names.words)
        return ids[np.append(self.classes.of(words), self.classes.classes[-1])]

    def save(self, path: Path) -> None:
        with storage.new_folder(path, KIND) as folder:
            self.lm.save(folder / "lm")
            self.classes.save(folder / "classes")

    @staticmethod
    def load(path: Path) -> "TargetTagModel":
        storage.load(path, KIND)
        return TargetTagModel(LanguageModel.load(path / "lm"), WordClasses.load(path / "classes"))
