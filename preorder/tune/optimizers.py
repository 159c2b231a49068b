"""The optimizers that `tuning.optimizer` can name."""

from preorder.tune import mert

OPTIMIZERS = {"mert": mert.optimize}
