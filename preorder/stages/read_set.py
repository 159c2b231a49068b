"""The `read-set` step."""

import unicodedata
from pathlib import Path

from preorder.core import storage
from preorder.core.files import write_lines
from preorder.corpus.holdout import hold_out
from preorder.corpus.languages import Languages
from preorder.corpus.reading import read_columns
from preorder.corpus.settings import Corpus


def run(
    *,
    corpus: Corpus,
    source_language: str,
    target_language: str,
    output: Path,
    train: list[Corpus] | None = None,
    skip: int = 0,
) -> None:
    """Write a dev or test set as plain UTF-8 lines.

    Parameters
    ----------
    corpus
        A local corpus, or one with `holdout`.
    source_language
        The source's language code.
    target_language
        The target's language code.
    output
        The folder to make, with source.txt, reference-0.txt and any further references.
    train
        For `holdout`: the local training corpora, as a JSON list.
    skip
        For `holdout`: how many pairs the sets before this one hold out.
    """
    languages = Languages(source_language, target_language)
    if corpus.holdout:
        pairs = hold_out(train or [], languages, corpus.holdout, skip)
        columns = [list(column) for column in zip(*pairs, strict=True)]
    else:
        columns = read_columns(corpus, languages)
    names = ["source", *(f"reference-{number}" for number in range(len(columns) - 1))]
    with storage.new_folder(output, "dev or test set") as folder:
        for name, lines in zip(names, columns, strict=True):
            write_lines(folder / f"{name}.txt", (unicodedata.normalize("NFC", x) for x in lines))
