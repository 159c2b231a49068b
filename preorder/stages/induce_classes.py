"""The `induce-classes` step."""

from pathlib import Path

from preorder.core.text import Text
from preorder.reorder.classes import induce_classes
from preorder.reorder.settings import ClassSettings


def run(text: Path, *, output: Path, settings: ClassSettings = ClassSettings()) -> None:
    """Group the lowercased words of a text into classes.

    Parameters
    ----------
    text
        One side of a prepared corpus.
    output
        The folder to store the classes in.
    """
    induce_classes(Text.load(text), settings).save(output)
