"""Which rows of a tokenized corpus cleaning has kept."""

from pathlib import Path

import numpy as np

from preorder.core import storage


def save_rows(path: Path, rows: np.ndarray, total: int) -> None:
    storage.save(path, "row selection", {"rows": rows}, {"total": total})


def load_rows(path: Path) -> np.ndarray:
    """The rows of the tokenized corpus that were kept, in rising order."""
    return storage.load(path, "row selection").arrays["rows"]
