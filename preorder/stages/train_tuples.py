"""The `train-tuples` step."""

from pathlib import Path

from preorder.core.parallel import usable_threads
from preorder.decode.tuple_model import TupleModel
from preorder.lm.settings import LanguageModelSettings
from preorder.phrases.aligned import load_aligned


def run(
    source: Path,
    target: Path,
    links: Path,
    *,
    output: Path,
    order: Path | None = None,
    settings: LanguageModelSettings = LanguageModelSettings(order=4),
    threads: int | None = None,
) -> None:
    """Cut each pair into tuples, and estimate an n-gram model of them.

    Parameters
    ----------
    source
        The source text, in its original word order.
    target
        The target text.
    links
        Their word alignment, in the source's original positions.
    output
        The folder to store the model in.
    order
        A word order for each source sentence, to apply first.
    threads
        The most threads to use; all CPUs by default.
    """
    aligned = load_aligned(source, target, links, order)
    TupleModel.train(*aligned, settings, usable_threads(threads)).save(output)
