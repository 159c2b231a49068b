"""One interface to every parser folder."""

from functools import partial
from pathlib import Path
from typing import Protocol

import numpy as np
from tqdm import tqdm

from preorder.core import storage
from preorder.core.borrowing import one_blas_thread
from preorder.core.parallel import chunks, map_in_order
from preorder.core.ragged import Ragged
from preorder.core.text import Text
from preorder.core.trees import Trees
from preorder.syntax.sources import FOLDER_KIND, SPACED_WORDS, import_backend
from preorder.syntax.units import Cutter, Line, cut_at_spaces
from preorder.syntax.words import concatenate_trees, flat_tree, to_trees, to_words

MAX_LENGTH = 100


class Backend(Protocol):
    """What a `<name>_backend` module defines, made from `(folder, stored, gpu)`."""

    block_size: int
    cutter: Cutter | None  # if the model brings its own

    def parse(self, text: Text) -> Trees:
        """Parse up to `block_size` sentences, none empty. Several threads may call at once."""


class Parser:
    def __init__(self, backend: Backend, cutter: Cutter | None = None) -> None:
        self._backend, self._cutter = backend, cutter

    def parse(
        self,
        text: Text,
        threads: int,
        max_length: int = MAX_LENGTH,
        progress: bool = False,
        glued: Ragged | None = None,
    ) -> Trees:
        """One tree over each sentence's own tokens; a flat one beyond `max_length` tokens.

        `glued` says whether each token touches the one before it; without it, none does.
        On a CPU, a tree depends on nothing but its sentence. Several threads may call at once.
        """
        lengths = text.sentences.lengths
        fits = (lengths > 0) & (lengths <= max_length)
        parsed, skipped = np.flatnonzero(fits), np.flatnonzero(~fits)
        blocks = [parsed[block] for block in chunks(len(parsed), self._backend.block_size)]
        results = map_in_order(partial(self._parse_rows, text, glued), blocks, threads)
        if progress:
            results = iter(tqdm(results, "parsing", len(blocks), unit="block", mininterval=5))
        flat = to_trees([flat_tree(tokens) for tokens in text.take(skipped)])
        with one_blas_thread:
            parts = [*results, flat]
        return concatenate_trees(parts).take(np.argsort(np.append(parsed, skipped)))

    def _parse_rows(self, whole: Text, glued: Ragged | None, rows: np.ndarray) -> Trees:
        text = whole.take(rows)
        if self._cutter is None:
            return self._backend.parse(text)
        flags = glued.take(rows).to_lists() if glued else [[False] * len(row) for row in text]
        lines = list(map(Line.of, text, flags, strict=True))
        cuts = self._cutter([line.text for line in lines])
        units = list(map(Line.to_parse, lines, cuts, strict=True))
        theirs = Text.from_tokens([form for unit in row for form in unit.forms] for row in units)
        parsed = to_words(theirs, self._backend.parse(theirs))
        return to_trees(list(map(Line.tree, lines, units, parsed, strict=True)))


def load_parser(folder: Path, gpu: bool = False) -> Parser:
    """Check and load a parser folder."""
    stored = storage.load(folder, FOLDER_KIND)
    backend: Backend = import_backend(stored.details["backend"]).Backend(folder, stored, gpu)
    fallback = cut_at_spaces if stored.details.get(SPACED_WORDS) else None
    return Parser(backend, backend.cutter or fallback)
