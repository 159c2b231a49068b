"""Reading a preorderer's inputs from the workflow's files."""

from pathlib import Path

from preorder.classes.model import WordClasses
from preorder.core.text import Text
from preorder.core.trees import Trees
from preorder.corpus.rows import load_rows
from preorder.reorder.graphs.tags import source_tags
from preorder.reorder.interface import Source
from preorder.reorder.settings import Tags


def load_source(corpus_source: Path, trees: Path | None, rows: Path | None) -> Source:
    """Trees cover the text before cleaning, so that pairs can share them; `rows` were kept."""
    parsed = Trees.load(trees) if trees else None
    if parsed is not None and rows:
        parsed = parsed.take(load_rows(rows))
    return Source(Text.load(corpus_source), parsed)


def load_tagged(
    corpus_source: Path, kind: Tags, trees: Path | None, rows: Path | None, classes: Path | None
) -> tuple[Text, Text]:
    """A source's words, and their tags."""
    source = load_source(corpus_source, trees, rows)
    return source.words, source_tags(source, kind, WordClasses.load(classes) if classes else None)
