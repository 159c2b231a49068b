"""The `import-links` step."""

from pathlib import Path

from preorder.core.links import read_pharaoh, save_links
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
    sources, targets = (Text.load(side).sentences.lengths for side in (source, target))
    save_links(output, read_pharaoh(links, sources, targets).take(load_rows(rows)))
