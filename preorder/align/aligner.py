"""One entry to every aligner."""

from importlib import import_module

import numpy as np

from preorder.align.directions import Directions
from preorder.align.problems import problems
from preorder.align.registry import aligner_kind
from preorder.align.settings import MAX_TOKENS, AlignerSettings
from preorder.core.errors import PreorderError
from preorder.core.text import Text


def align(source: Text, target: Text, settings: AlignerSettings, threads: int = 1) -> Directions:
    """Align the lowercased words of a corpus in both directions."""
    if faults := problems(settings):
        raise PreorderError("; ".join(faults))
    check_lengths(source, target)
    backend = import_module(aligner_kind(settings).module)
    return backend.align(source.lowercase(), target.lowercase(), settings, threads)


def check_lengths(source: Text, target: Text) -> None:
    if len(source) != len(target):
        raise PreorderError(
            f"cannot align {len(source):,} source sentences with {len(target):,} target sentences"
        )
    lengths = source.sentences.lengths, target.sentences.lengths
    if len(too_long := np.flatnonzero(np.maximum(*lengths) > MAX_TOKENS)):
        raise PreorderError(
            f"sentence pair {too_long[0] + 1} has more than the {MAX_TOKENS} tokens a side that "
            "can be aligned: lower the length limit of the training text"
        )
    if not np.minimum(*lengths).any():
        raise PreorderError("there is nothing to align: no sentence pair has words on both sides")
