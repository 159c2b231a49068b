"""Outside aligners. They see words as numbers, so no word can be taken for a separator."""

from collections.abc import Callable, Iterator
from pathlib import Path
from tempfile import TemporaryDirectory

import numpy as np

from preorder.align.directions import UNALIGNED, Directions
from preorder.core.links import SOURCE, TARGET, read_pharaoh
from preorder.core.ragged import Ragged
from preorder.core.text import Text

Program = Callable[[Iterator[str], Iterator[str], Path, Path], None]
"""Takes the two sides' lines, and writes the forward and the reverse links to the two files."""


def align_with(program: Program, source: Text, target: Text) -> Directions:
    lengths = source.sentences.lengths, target.sentences.lengths
    rows = np.flatnonzero(lengths[SOURCE] * lengths[TARGET])  # the programs reject empty sides
    with TemporaryDirectory(prefix="preorder-align-") as folder:
        outputs = Path(folder, "forward"), Path(folder, "reverse")
        program(_numbers(source.take(rows)), _numbers(target.take(rows)), *outputs)
        forward, reverse = (
            read_pharaoh(path, lengths[SOURCE][rows], lengths[TARGET][rows]) for path in outputs
        )
    return Directions(
        _by_token(forward, rows, target.sentences, TARGET),
        _by_token(reverse, rows, source.sentences, SOURCE),
    )


def _numbers(text: Text) -> Iterator[str]:
    return map(" ".join, text.respell(map(str, range(len(text.vocabulary)))))


def _by_token(links: Ragged, rows: np.ndarray, emitted: Ragged, side: int) -> Ragged:
    positions = np.full(len(emitted.values), UNALIGNED, np.int16)
    tokens = np.repeat(emitted.offsets[rows], links.lengths) + links.values[:, side]
    positions[tokens] = links.values[:, 1 - side]
    return emitted.with_values(positions)
