"""The `train-tuples` step."""

from pathlib import Path

import numpy as np

from preorder.core.parallel import usable_threads
from preorder.core.ragged import Ragged
from preorder.core.text import Text, Vocabulary
from preorder.lm.settings import LanguageModelSettings
from preorder.lm.tuple_model import TupleModel
from preorder.phrases.aligned import AlignedCorpus, load_aligned
from preorder.phrases.tuples import find_tuples, spell_tuples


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
    tuples, keys = as_tuples(*load_aligned(source, target, links, order))
    TupleModel.train(tuples, keys, settings, usable_threads(threads)).save(output)


def as_tuples(source: Text, target: Text, links: Ragged) -> tuple[Text, np.ndarray]:
    """The pairs as a text of tuples, and the key of each tuple in its vocabulary."""
    tuples = find_tuples(AlignedCorpus(source.sentences, target.sentences, links))
    keys, firsts, numbers = np.unique(tuples.values["key"], True, True)
    names = Vocabulary(spell_tuples(tuples.values[firsts], source, target))
    return Text(tuples.with_values(numbers), names), keys
