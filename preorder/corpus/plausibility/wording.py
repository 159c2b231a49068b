"""Whether two sides say the same things, judged with no dictionary."""

from collections import Counter
from collections.abc import Sequence

import numpy as np
import regex

_PIECE = regex.compile(r"\p{Han}|\d|[\p{L}\p{M} ]{3}")
_CONTROL_LAG = 5


def wording_agreement(pairs: Sequence[tuple[str, str]]) -> float:
    """How far lines that are worded alike have translations that are. Near 0 for unrelated text.

    It is a correlation, less the same for wrong pairs nearby, which a topic or sorting explains.
    """
    source, target = (_likeness(side) for side in zip(*pairs, strict=True))
    control = np.roll(target, _CONTROL_LAG, axis=(0, 1))
    norms = float(np.linalg.norm(source) * np.linalg.norm(target))
    # Lines with nothing in common give no reason for doubt.
    return float((source * (target - control)).sum()) / norms if norms > 1e-6 else 1.0


def _likeness(lines: Sequence[str]) -> np.ndarray:
    """Cosines between lines, less what each line has in common with all."""
    pieces = [dict.fromkeys(_PIECE.findall(line.casefold(), overlapped=True)) for line in lines]
    counts = Counter(piece for line in pieces for piece in line)
    shared = [piece for piece, count in counts.items() if count > 1]
    columns = {piece: column for column, piece in enumerate(shared)}
    vectors = np.zeros((len(lines), len(shared)), np.float32)
    for vector, line in zip(vectors, pieces, strict=True):
        vector[[columns[piece] for piece in line if piece in columns]] = 1
    vectors *= np.log(len(lines) / np.maximum(vectors.sum(0), 1))
    vectors /= np.maximum(np.linalg.norm(vectors, axis=1, keepdims=True), 1e-9)
    cosines = vectors @ vectors.T
    np.fill_diagonal(cosines, 0)
    means = cosines.sum(0) / (len(lines) - 1)
    likeness = cosines - means - means[:, None] + means.mean()
    np.fill_diagonal(likeness, 0)
    return likeness
