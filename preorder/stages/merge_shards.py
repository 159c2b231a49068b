"""The `merge-shards` step."""

from pathlib import Path

from preorder.align.directions import Directions
from preorder.core import storage
from preorder.core.blocks import spill
from preorder.core.orders import load_orders, save_orders
from preorder.core.scratch import folder_beside
from preorder.core.text import Text
from preorder.core.trees import Trees, load_words
from preorder.corpus.tokenized import TokenizedText, load_corpus_lines


def run(shards: list[Path], *, output: Path) -> None:
    """Join the tokens, trees, word orders or alignments of consecutive shards of a corpus.

    Parameters
    ----------
    shards
        Outputs of `tokenize`, `parse`, `reorder-corpus` or `align`, in order.
    output
        Where to store the whole.
    """
    scratch = folder_beside(output)
    match storage.kind_of(shards[0]):
        case "text":
            tokens = TokenizedText.spill(map(TokenizedText.load, shards), scratch)
            tokens.save(output, load_corpus_lines(shards[0]))
        case "word order":
            orders = (load_orders(shard, read_only=True) for shard in shards)
            save_orders(output, spill(orders, scratch))
        case "two-way alignment":
            Directions.spill(map(Directions.load, shards), scratch).save(output)
        case _:
            words = Text.spill(map(load_words, shards), scratch)
            _joined_trees(shards, scratch).save(output, words)


def _joined_trees(shards: list[Path], scratch: Path) -> Trees:
    """The vocabularies are sorted, as a parser leaves them, so the cuts leave no trace."""

    def column(name: str) -> Text:
        parts = [getattr(Trees.load(shard, read_only=True), name) for shard in shards]
        names = sorted({word for part in parts for word in part.vocabulary.words})
        return Text.spill(parts, scratch, names)

    heads = spill((Trees.load(shard, read_only=True).heads for shard in shards), scratch)
    return Trees(heads, *map(column, ("tags", "fine_tags", "labels")))
