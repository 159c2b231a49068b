"""The `train-preorderer` step."""

from importlib import import_module
from pathlib import Path

import numpy as np

from preorder.core.checkpoints import checkpoints
from preorder.core.digest import code_digest
from preorder.core.links import load_links
from preorder.core.parallel import usable_threads
from preorder.reorder.classes import WordClasses
from preorder.reorder.crossings import held_out_rows
from preorder.reorder.interface import Training
from preorder.reorder.registry import kind_named
from preorder.reorder.stored import load_source


def run(
    name: str,
    source: Path,
    links: Path,
    classes: Path,
    *,
    output: Path,
    trees: Path | None = None,
    rows: Path | None = None,
    previous: Path | None = None,
    settings: str = "{}",
    gpu: bool = False,
    threads: int | None = None,
) -> None:
    """Learn the target's word order from an aligned corpus, less its held-out pairs.

    Parameters
    ----------
    name
        Which preorderer, such as `neural`.
    source
        The prepared source text.
    links
        Its alignment with the target.
    classes
        Its word classes.
    output
        The folder to store the preorderer in.
    trees
        The parsed source, for a preorderer that reads trees.
    rows
        The rows of the parsed text that cleaning kept.
    previous
        The last round's preorderer. `contextual` goes on from its weights on a large corpus.
    settings
        The preorderer's section of the config, as JSON.
    gpu
        Train on a GPU if there is one.
    threads
        The most threads to use; all CPUs by default.
    """
    kind = kind_named(name)
    chosen = kind.settings.model_validate_json(settings)
    whole = load_source(source, trees, rows)
    kept = np.delete(np.arange(len(whole)), held_out_rows(len(whole)))
    inputs = (source, links, classes, trees, previous)
    with checkpoints(output, inputs, chosen, code_digest(kind.trainer)) as resume:
        training = Training(
            whole.take(kept),
            load_links(links).take(kept),
            WordClasses.load(classes),
            usable_threads(threads),
            gpu,
            resume,
            previous,
        )
        import_module(kind.trainer).train(training, chosen).save(output)
