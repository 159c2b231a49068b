"""Dependency trees over sentences."""

from dataclasses import dataclass
from pathlib import Path

import numpy as np

from preorder.core import storage
from preorder.core.blocks import fetch, save_in_blocks
from preorder.core.errors import PreorderError
from preorder.core.ragged import Ragged
from preorder.core.text import Text

ROOT = -1


@dataclass(frozen=True)
class Trees:
    """One tree for each sentence, over exactly its tokens: one root, no cycle, arcs may cross."""

    heads: Ragged  # int32 position of each token's head in its sentence, or ROOT
    tags: Text  # universal part-of-speech tags
    fine_tags: Text  # the treebank's own tags; "_" where it has none
    labels: Text

    def __len__(self) -> int:
        return self.heads.row_count

    def take(self, rows: np.ndarray | range) -> Trees:
        columns = (self.tags, self.fine_tags, self.labels)
        return Trees(self.heads.take(rows), *(column.take(rows) for column in columns))

    def fetch(self, rows: np.ndarray | range) -> Trees:
        """Like `take`, for trees that are larger than memory."""
        texts = (self.tags, self.fine_tags, self.labels)
        return Trees(fetch(self.heads, rows), *(text.fetch(rows) for text in texts))

    def save(self, path: Path, words: Text) -> None:
        """The words are stored too, so that the folder can be printed on its own."""
        arrays = self.heads.to_arrays("heads") | self.tags.to_arrays("tags")
        arrays |= self.fine_tags.to_arrays("fine_tags") | self.labels.to_arrays("labels")
        save_in_blocks(path, "parsed text", arrays | words.to_arrays("words"))

    @staticmethod
    def load(path: Path, read_only: bool = False) -> Trees:
        arrays = storage.load(path, "parsed text", read_only).arrays
        columns = (Text.from_arrays(arrays, name) for name in ("tags", "fine_tags", "labels"))
        return Trees(Ragged.from_arrays(arrays, "heads"), *columns)


def load_words(path: Path) -> Text:
    """The tokens that stored trees are over."""
    arrays = storage.load(path, "parsed text", read_only=True).arrays
    if "words_vocabulary" not in arrays:
        raise PreorderError(f"{path} is from an earlier release and lacks its words: parse again")
    return Text.from_arrays(arrays, "words")
