"""The contextual preorderer's scores, searched under a parse tree.

The tree guides the search and does not bind it, since the parser errs too.
"""

from pathlib import Path

import numpy as np

from preorder.reorder.contextual import model as contextual
from preorder.reorder.contextual.bracketing import SPAN
from preorder.reorder.interface import Source
from preorder.reorder.siblings import find_siblings

CUT_COST = 1.0  # in crossings, of a bracket that cuts through a subtree


class ContextualTree(contextual.ContextualModel):
    def spans(self, source: Source) -> np.ndarray:
        offsets, nodes, children, _ = find_siblings(source.parsed.heads)
        subtrees, starts = np.empty(len(nodes), SPAN), offsets[nodes["sentence"]]
        subtrees["sentence"], subtrees["cost"] = nodes["sentence"], CUT_COST
        subtrees["start"] = children["start"][nodes["first_child"]] - starts
        subtrees["stop"] = children["stop"][nodes["stop_child"] - 1] - starts
        return np.append(super().spans(source), subtrees)


def load(path: Path) -> ContextualTree:
    return ContextualTree(*contextual.load_parts(path))
