"""Reading the texts that a model weights."""

from itertools import accumulate, pairwise
from pathlib import Path

from preorder.core.text import Text
from preorder.corpus.rows import load_corpus_sizes


def by_corpus(text: Text, rows: Path | None) -> list[Text]:
    """A side of a prepared corpus, cut into its training corpora if its `rows` are given."""
    sizes = load_corpus_sizes(rows).tolist() if rows else [len(text)]
    return [text.take(range(*each)) for each in pairwise(accumulate(sizes, initial=0))]
