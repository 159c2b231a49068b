"""The `train-joint` step."""

from pathlib import Path

import numpy as np

from preorder.classes.features import WordFeatures
from preorder.classes.model import WordClasses
from preorder.core.blocks import evenly, fetch
from preorder.core.checkpoints import checkpoints
from preorder.core.digest import code_digest
from preorder.core.links import load_links
from preorder.core.orders import load_orders
from preorder.core.text import Text
from preorder.joint.examples import Corpus, first_links
from preorder.joint.settings import JointSettings
from preorder.joint.training import train

_LEAST_COUNT = 3  # of a word with an embedding of its own


def run(
    source: Path,
    target: Path,
    links: Path,
    *,
    source_classes: Path,
    target_classes: Path,
    output: Path,
    order: Path | None = None,
    settings: JointSettings = JointSettings(),
    gpu: bool = False,
) -> None:
    """Train a network to predict each target word, and the source word that it comes from.

    Parameters
    ----------
    source
        The source text, in its original word order.
    target
        The target text.
    links
        Their word alignment, in the source's original positions.
    source_classes
        The source's word classes.
    target_classes
        The target's.
    output
        The folder to store the model in.
    order
        The word order in which the decoder reads each source sentence.
    gpu
        Train on a GPU if there is one.
    """
    wholes = [Text.load(side, read_only=True) for side in (source, target)]
    share = settings.tokens / len(wholes[0].sentences.values)
    rows = evenly(np.arange(len(wholes[0])), share * len(wholes[0]))
    sources, targets = (whole.fetch(rows).compact() for whole in wholes)
    orders = fetch(load_orders(order, read_only=True), rows) if order else None
    its_links = fetch(load_links(links, read_only=True), rows)
    slots = first_links(sources.sentences, targets.sentences, its_links, orders)
    first, second = (
        WordFeatures.of(text, WordClasses.load(path), settings.words, _LEAST_COUNT)
        for text, path in ((sources, source_classes), (targets, target_classes))
    )
    inputs = source, target, links, source_classes, target_classes, order
    with checkpoints(output, inputs, settings, code_digest(__name__)) as resume:
        train(Corpus(sources, targets, slots, (first, second)), settings, gpu, resume).save(output)
