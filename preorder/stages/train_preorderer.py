"""The `train-preorderer` step."""

from dataclasses import replace
from importlib import import_module
from pathlib import Path

from preorder.core.checkpoints import checkpoints
from preorder.core.digest import code_digest
from preorder.core.errors import PreorderError
from preorder.core.parallel import usable_threads
from preorder.reorder.interface import Training
from preorder.reorder.registry import kind_named
from preorder.reorder.swap.samples import Samples, SampleTraining
from preorder.reorder.training_corpus import load_training


def run(
    name: str,
    source: Path | None = None,
    links: Path | None = None,
    classes: Path | None = None,
    *,
    output: Path,
    samples: Path | None = None,
    trees: Path | None = None,
    rows: Path | None = None,
    previous: Path | None = None,
    settings: str = "{}",
    gpu: bool = False,
    threads: int | None = None,
) -> None:
    """Learn the target's word order from an aligned corpus, less its held-out pairs.

    `linear` and `neural` read only the samples that `label-samples` made of that corpus.

    Parameters
    ----------
    name
        Which preorderer, such as `neural`.
    source
        The prepared source text.
    links
        Its alignment with the target.
    classes
        Its word classes, for `contextual`.
    output
        The folder to store the preorderer in.
    samples
        The labelled pairs of siblings, for `linear` and `neural`.
    trees
        The parsed source, for `rules`.
    rows
        The rows of the parsed text that cleaning kept.
    previous
        The last round's preorderer. `contextual` goes on from its weights on a large corpus.
    settings
        The preorderer's section of the config, as JSON. Its `samples` are for `label-samples`.
    gpu
        Train `contextual` on a GPU if there is one.
    threads
        The most threads to use; all CPUs by default.
    """
    kind = kind_named(name)
    chosen = kind.settings.model_validate_json(settings)
    corpus = (source, links, classes, trees, rows, previous)
    training: Training | SampleTraining
    if kind.reads_samples:
        if not samples or any(corpus):
            raise PreorderError(f"{name} learns from --samples alone: label-samples makes them")
        training = SampleTraining(Samples.load(samples))
    else:
        needed = {"--source": source, "--links": links}
        needed |= {"--classes": classes} if kind.reads_classes else {}
        needed |= {"--trees": trees} if kind.needs_trees and not kind.learns_as else {}
        if samples or not all(needed.values()):
            raise PreorderError(f"{name} learns from {', '.join(needed)}, and not from --samples")
        assert source and links
        training = load_training(source, links, classes, trees, rows, chosen)
        training = replace(training, threads=usable_threads(threads), gpu=gpu, previous=previous)
    with checkpoints(output, (samples, *corpus), chosen, code_digest(kind.trainer)) as resume:
        import_module(kind.trainer).train(replace(training, resume=resume), chosen).save(output)
