"""The `label-samples` step."""

import logging
from dataclasses import replace
from pathlib import Path

from preorder.core.parallel import usable_threads
from preorder.reorder.settings import SampleSettings
from preorder.reorder.swap.labelling import label_pairs
from preorder.reorder.training_corpus import load_training

log = logging.getLogger(__name__)


def run(
    source: Path,
    links: Path,
    classes: Path,
    *,
    output: Path,
    trees: Path,
    rows: Path | None = None,
    settings: SampleSettings = SampleSettings(),
    threads: int | None = None,
) -> None:
    """Label each pair of siblings with its better order, in a corpus less its held-out pairs.

    Parameters
    ----------
    source
        The prepared source text.
    links
        Its alignment with the target.
    classes
        Its word classes.
    output
        The folder to store the samples in.
    trees
        The parsed source.
    rows
        The rows of the parsed text that cleaning kept.
    settings
        The `samples` of the config's `linear` or `neural` section.
    threads
        The most threads to use; all CPUs by default.
    """
    training = load_training(source, links, classes, trees, rows, settings)
    samples = label_pairs(replace(training, threads=usable_threads(threads)), settings)
    swapped = samples.swapped
    log.info("%d sibling pairs, of which %.1f%% swap", len(swapped), 100 * swapped.mean())
    samples.save(output)
