"""The preorderers by name. Their modules are imported only when used, since some need PyTorch."""

from importlib import import_module
from pathlib import Path
from typing import Any, NamedTuple

from preorder.core.errors import PreorderError
from preorder.core.settings import Settings
from preorder.reorder.settings import (
    ContextualSettings,
    LinearSettings,
    NeuralSettings,
    RulesSettings,
)


class Kind(NamedTuple):
    module: str  # has `load(path) -> Preorderer`
    trainer: str  # has `train(training, settings) -> Preorderer`
    section: str  # of the config
    settings: type[Settings]
    needs_trees: bool
    learns_as: str | None = None  # the preorderer whose trained model this one loads
    # What training reads: labelled samples and nothing else, or else the aligned corpus.
    reads_samples: bool = False
    reads_classes: bool = False
    reads_previous: bool = False  # the last round's model
    can_be_taught: bool = False  # by a pretrained encoder, in place of its last round


_CONTEXTUAL = Kind(
    "preorder.reorder.contextual.model",
    "preorder.reorder.contextual.training",
    "contextual",
    ContextualSettings,
    needs_trees=False,
    reads_classes=True,
    reads_previous=True,
    can_be_taught=True,
)

PREORDERERS = {
    "rules": Kind(
        "preorder.reorder.rules.model",
        "preorder.reorder.rules.training",
        "rules",
        RulesSettings,
        True,
    ),
    "linear": Kind(
        "preorder.reorder.swap.linear",
        "preorder.reorder.swap.linear_training",
        "linear",
        LinearSettings,
        needs_trees=True,
        reads_samples=True,
    ),
    "neural": Kind(
        "preorder.reorder.swap.neural",
        "preorder.reorder.swap.neural_training",
        "neural",
        NeuralSettings,
        needs_trees=True,
        reads_samples=True,
    ),
    "contextual": _CONTEXTUAL,
    "contextual-tree": _CONTEXTUAL._replace(
        module="preorder.reorder.contextual.tree", needs_trees=True, learns_as="contextual"
    ),
}


def kind_named(name: str) -> Kind:
    if name not in PREORDERERS:
        raise PreorderError(
            f"this release has no preorderer {name!r}: only {', '.join(PREORDERERS)}"
        )
    return PREORDERERS[name]


def reads_trees(name: str | None) -> bool:
    return name is not None and kind_named(name).needs_trees


def load_preorderer(name: str, path: Path) -> Any:
    """A stored `Preorderer`."""
    return import_module(kind_named(name).module).load(path)
