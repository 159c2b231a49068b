"""Join the shards of a parsed text."""

from pathlib import Path

from preorder.core.trees import Trees
from preorder.syntax.words import concatenate_trees


def run(shards: list[Path], *, output: Path) -> None:
    """Join parsed shards. The result is the same for any number of them.

    Parameters
    ----------
    shards
        The stored trees of each shard, in order.
    output
        Where to store all the trees.
    """
    concatenate_trees([Trees.load(shard) for shard in shards]).save(output)
