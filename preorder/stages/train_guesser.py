"""The `train-guesser` step."""

from pathlib import Path

from preorder.phrases.index import PhraseIndex
from preorder.unknown.training import train


def run(table: Path, *, output: Path) -> None:
    """Learn to guess unknown words: affixes, compounds, spellings, and which words to copy.

    Parameters
    ----------
    table
        The result of `extract`, which must have been given the languages.
    output
        The folder to make.
    """
    train(PhraseIndex.load(table)).save(output)
