"""Reading the part of an aligned corpus that preorderers may learn from."""

from pathlib import Path

import numpy as np

from preorder.classes.model import WordClasses
from preorder.core.links import load_links
from preorder.reorder.crossings import held_out_rows
from preorder.reorder.interface import Training
from preorder.reorder.stored import load_source


def load_training(
    source: Path, links: Path, classes: Path | None, trees: Path | None, rows: Path | None
) -> Training:
    """The corpus less its held-out pairs."""
    whole = load_source(source, trees, rows)
    kept = np.delete(np.arange(len(whole)), held_out_rows(len(whole)))
    clustering = WordClasses.load(classes) if classes else None
    return Training(whole.take(kept), load_links(links).take(kept), clustering)
