"""The `import-trees` step."""

from pathlib import Path

from preorder.core.scratch import folder_beside
from preorder.core.text import Text
from preorder.syntax.conllu import read_trees


def run(conllu: Path, tokens: Path, *, output: Path) -> None:
    """Take an outside parse of the training corpus's source side.

    Parameters
    ----------
    conllu
        The trees, in CoNLL-U.
    tokens
        The source side, from `tokenize`.
    output
        The folder to store the trees in.
    """
    text = Text.load(tokens, read_only=True)
    read_trees(conllu, text, folder_beside(output)).save(output, text)
