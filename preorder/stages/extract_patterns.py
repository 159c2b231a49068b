"""The `extract-patterns` step."""

import logging
from pathlib import Path

import numpy as np

from preorder.classes.model import WordClasses
from preorder.core.blocks import evenly, fetch
from preorder.core.links import load_links
from preorder.reorder.graphs.pattern_extraction import extract_patterns
from preorder.reorder.graphs.tags import source_tags
from preorder.reorder.settings import PatternSettings, Tags
from preorder.reorder.stored import StoredSource


def run(
    source: Path,
    links: Path,
    *,
    output: Path,
    tags: Tags = "universal",
    trees: Path | None = None,
    rows: Path | None = None,
    classes: Path | None = None,
    settings: PatternSettings = PatternSettings(),
) -> None:
    """Find the sequences of tags that are often reordered, and write them to patterns.tsv.

    Parameters
    ----------
    source
        The prepared source text.
    links
        The union of its two alignments with the target.
    output
        The folder to make.
    tags
        Which tags: the parser's universal or fine ones, or word classes.
    trees
        The parsed source, for the parser's tags.
    rows
        The rows of the parsed text that cleaning kept.
    classes
        The source's word classes, if they are the tags.
    """
    stored = StoredSource(source, trees, rows)
    chosen = evenly(np.arange(len(stored)), settings.sentences)
    sample, its_links = stored.fetch(chosen), fetch(load_links(links, read_only=True), chosen)
    its_tags = source_tags(sample, tags, WordClasses.load(classes) if classes else None)
    patterns = extract_patterns(sample.words, its_tags, its_links, settings)
    patterns.save(output)
    logging.getLogger(__name__).info("kept %d patterns", len(patterns.rows))
