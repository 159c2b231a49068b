"""One interface to every parser folder."""

from importlib import import_module
from pathlib import Path
from typing import Protocol

import numpy as np
from threadpoolctl import threadpool_limits
from tqdm import tqdm

from preorder.core import storage
from preorder.core.parallel import chunks, map_in_order
from preorder.core.text import Text
from preorder.core.trees import Trees
from preorder.syntax.sources import FOLDER_KIND, backend_module
from preorder.syntax.words import concatenate_trees, flat_tree, to_trees

MAX_LENGTH = 100


class Backend(Protocol):
    """What a `<name>_backend` module defines, made from `(folder, stored, gpu)`."""

    block_size: int

    def parse(self, text: Text) -> Trees:
        """Parse up to `block_size` sentences, none empty. Several threads may call at once."""


class Parser:
    def __init__(self, backend: Backend) -> None:
        self._backend = backend

    def parse(
        self, text: Text, threads: int, max_length: int = MAX_LENGTH, progress: bool = False
    ) -> Trees:
        """One tree over each sentence's own tokens; a flat one beyond `max_length` tokens.

        On a CPU, a tree depends on nothing but its sentence. Several threads may call at once.
        """
        lengths = text.sentences.lengths
        fits = (lengths > 0) & (lengths <= max_length)
        parsed, skipped = np.flatnonzero(fits), np.flatnonzero(~fits)
        blocks = chunks(len(parsed), self._backend.block_size)
        results = map_in_order(
            self._backend.parse, (text.take(parsed[block]) for block in blocks), threads
        )
        if progress:
            results = iter(tqdm(results, "parsing", len(blocks), unit="block", mininterval=5))
        flat = to_trees([flat_tree(tokens) for tokens in text.take(skipped)])
        return concatenate_trees([*results, flat]).take(np.argsort(np.append(parsed, skipped)))


def load_parser(folder: Path, gpu: bool = False) -> Parser:
    """Check and load a parser folder. This also sets the process's BLAS to one thread."""
    stored = storage.load(folder, FOLDER_KIND)
    module = import_module(backend_module(stored.details["backend"]))
    threadpool_limits(1, "blas")  # threads share out the sentences instead
    return Parser(module.Backend(folder, stored, gpu))
