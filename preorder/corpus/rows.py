"""Which rows of a tokenized corpus cleaning has kept, and which training corpus each is from."""

from collections.abc import Sequence
from itertools import accumulate, pairwise
from pathlib import Path

import numpy as np

from preorder.core import storage
from preorder.core.errors import PreorderError

_KIND = "row selection"


def save_rows(path: Path, rows: np.ndarray, corpus_lines: Sequence[int]) -> None:
    """`corpus_lines` is how many rows each corpus had before cleaning."""
    sizes = np.diff(rows.searchsorted(np.cumsum(corpus_lines)), prepend=0)
    storage.save(path, _KIND, {"rows": rows, "corpus_sizes": sizes}, {"total": sum(corpus_lines)})


def load_rows(path: Path) -> np.ndarray:
    """The rows of the tokenized corpus that were kept, in rising order."""
    return storage.load(path, _KIND).arrays["rows"]


def load_corpus_sizes(path: Path) -> np.ndarray:
    """How many of the kept rows each corpus of the `train` list has, in order. It may be none."""
    return storage.load(path, _KIND).arrays["corpus_sizes"]


def corpus_rows(path: Path | None, count: int) -> list[range]:
    """Each training corpus's rows among the `count` prepared ones. Without a path, they are one."""
    sizes = load_corpus_sizes(path).tolist() if path else [count]
    if sum(sizes) != count:
        raise PreorderError(
            f"{path} lists {sum(sizes):,} rows, for another text than one of {count:,}"
        )
    return [range(*each) for each in pairwise(accumulate(sizes, initial=0))]
