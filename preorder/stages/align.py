"""Align words in both directions."""

from pathlib import Path

from preorder.align.aligner import align
from preorder.align.settings import AlignerSettings
from preorder.core.orders import load_orders
from preorder.core.parallel import usable_threads
from preorder.core.text import Text


def run(
    source: Path,
    target: Path,
    *,
    output: Path,
    order: Path | None = None,
    settings: AlignerSettings = AlignerSettings(),
    threads: int | None = None,
) -> None:
    """Align the lowercased words of a prepared corpus in both directions.

    Parameters
    ----------
    source
        The prepared source text.
    target
        The prepared target text.
    output
        The folder to store both directions in, for `preorder symmetrize`.
    order
        A word order to put the source sentences in first.
    threads
        How many threads to use at most.
    """
    text = Text.load(source)
    if order is not None:
        text = text.permute(load_orders(order, text.sentences))
    align(text, Text.load(target), settings, usable_threads(threads)).save(output)
