"""Words in parentheses or the like, which move as one."""

import numpy as np

from preorder.core.text import Text
from preorder.reorder.contextual.bracketing import ENCLOSED, SPAN

_CLOSERS = dict(zip("([{（［「『【《〈", ")]}）］」』】》〉", strict=True))


def enclosures(text: Text) -> np.ndarray:
    """The spans that nested marks enclose, with those marks. A mark with no partner is ignored."""
    sentences = text.sentences
    places = np.flatnonzero(
        np.isin(sentences.values, text.vocabulary.encode([*_CLOSERS, *_CLOSERS.values()]))
    )
    rows = sentences.offsets.searchsorted(places, "right") - 1
    marks = text.vocabulary.decode(sentences.values[places].tolist())
    spans = []
    opened: list[tuple[tuple[int, str], int]] = []
    for row, position, mark in zip(
        rows.tolist(), (places - sentences.offsets[rows]).tolist(), marks, strict=True
    ):
        if mark in _CLOSERS:
            opened.append(((row, _CLOSERS[mark]), position))
        elif opened and opened[-1][0] == (row, mark):
            spans.append((row, opened.pop()[1], position + 1, ENCLOSED))
    return np.array(spans, SPAN)
