"""The `import-links` step."""

from pathlib import Path

from preorder.core.blocks import spill
from preorder.core.links import pharaoh_blocks, save_links
from preorder.core.scratch import folder_beside
from preorder.core.text import Text
from preorder.corpus.rows import load_rows


def run(links: Path, source: Path, target: Path, rows: Path, *, output: Path) -> None:
    """Take an outside alignment of the training corpus.

    Parameters
    ----------
    links
        A line of `i-j` links for each training pair, over this package's tokens.
    source
        The source side, from `tokenize`.
    target
        The target side, from `tokenize`.
    rows
        The rows that cleaning kept.
    output
        The folder to store the links in.
    """
    sources, targets = (Text.load(x, read_only=True).sentences.lengths for x in (source, target))
    kept = load_rows(rows)
    blocks = (
        block.take(kept[slice(*kept.searchsorted([own.start, own.stop]))] - own.start)
        for own, block in pharaoh_blocks(links, sources, targets)
    )
    save_links(output, spill(blocks, folder_beside(output)))
