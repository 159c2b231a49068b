"""The `train-tuples` step."""

from collections.abc import Iterator
from pathlib import Path

import numpy as np

from preorder.core.blocks import fetch, row_blocks, spill
from preorder.core.parallel import usable_threads
from preorder.core.ragged import Ragged
from preorder.core.scratch import folder_beside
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
    settings: LanguageModelSettings = LanguageModelSettings(order=4, prune=()),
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
    scratch = folder_beside(output)
    tuples, keys = as_tuples(*load_aligned(source, target, links, order, scratch), scratch)
    TupleModel.train(tuples, keys, settings, usable_threads(threads), scratch).save(output)


def as_tuples(
    source: Text, target: Text, links: Ragged, scratch: Path | None = None
) -> tuple[Text, np.ndarray]:
    """The pairs as a text of tuples, and the key of each tuple in its vocabulary."""
    ids: dict[int, int] = {}
    names: list[str] = []

    def blocks() -> Iterator[Ragged]:
        for rows in row_blocks(source.sentences.offsets):
            sources, targets = source.fetch(rows), target.fetch(rows)
            found = find_tuples(
                AlignedCorpus(sources.sentences, targets.sentences, fetch(links, rows))
            )
            keys, firsts, numbers = np.unique(found.values["key"], True, True)
            own = np.array([ids.setdefault(key, len(ids)) for key in keys.tolist()], np.int32)
            names.extend(spell_tuples(found.values[firsts[own >= len(names)]], sources, targets))
            yield found.with_values(own[numbers])

    return Text(spill(blocks(), scratch), Vocabulary(names)), np.fromiter(ids, np.int64)
