"""The `merge-shards` step."""

from pathlib import Path

from preorder.align.directions import Directions
from preorder.core import storage
from preorder.core.orders import load_orders, save_orders
from preorder.core.ragged import Ragged
from preorder.core.text import Text
from preorder.core.trees import Trees, load_words
from preorder.syntax.words import concatenate_trees


def run(shards: list[Path], *, output: Path) -> None:
    """Join the trees, word orders or alignments of consecutive shards of a corpus.

    Parameters
    ----------
    shards
        Outputs of `parse`, `reorder-corpus` or `align`, in order.
    output
        Where to store the whole.
    """
    match storage.kind_of(shards[0]):
        case "word order":
            save_orders(output, Ragged.concatenate(list(map(load_orders, shards))))
        case "two-way alignment":
            forward, reverse = zip(*map(Directions.load, shards), strict=True)
            Directions(Ragged.concatenate(forward), Ragged.concatenate(reverse)).save(output)
        case _:
            words = Text.concatenate(list(map(load_words, shards)))
            concatenate_trees(list(map(Trees.load, shards))).save(output, words)
