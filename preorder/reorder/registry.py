"""The preorderers by name. Their modules are imported only when used, since some need PyTorch."""

from typing import NamedTuple

from preorder.core.settings import Settings
from preorder.reorder.settings import NeuralSettings


class Kind(NamedTuple):
    module: str  # has `load(path) -> Preorderer`
    trainer: str  # has `train(training, settings) -> Preorderer`
    settings: type[Settings]
    needs_trees: bool


PREORDERERS = {
    "neural": Kind(
        "preorder.reorder.neural", "preorder.reorder.neural_training", NeuralSettings, True
    ),
}
