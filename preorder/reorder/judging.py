"""Crossing counts of some orders, beside those of no preordering and of the trees' best."""

from typing import Any

from preorder.core.ragged import Ragged
from preorder.reorder.crossings import count_crossings, crossings_saved
from preorder.reorder.interface import Source
from preorder.reorder.tree_search import search_trees


def crossing_rows(source: Source, links: Ragged, orders: dict[str, Ragged]) -> list[dict[str, Any]]:
    """A row for each named order. Without any, the row of the original order, named `none`."""
    orders = dict(orders) or {"none": source.words.sentences.positions()}
    if source.trees is not None:
        orders["tree-oracle"] = search_trees(
            lambda rows, siblings: crossings_saved(siblings, links.take(rows)), source, 1
        )
    counts = {system: count_crossings(links, order) for system, order in orders.items()}
    return [
        {
            "system": system,
            "words": len(source.words.sentences.values),
            "crossing": crossing,
            "parallel": parallel,
            "alignment_error": None,
        }
        for system, (crossing, parallel) in counts.items()
    ]
