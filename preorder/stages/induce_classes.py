"""The `induce-classes` step."""

from pathlib import Path

from preorder.classes.induction import induce_classes
from preorder.classes.settings import ClassSettings
from preorder.core.scratch import folder_beside
from preorder.core.text import Text


def run(text: Path, *, output: Path, settings: ClassSettings = ClassSettings()) -> None:
    """Group the lowercased words of a text into classes.

    Parameters
    ----------
    text
        One side of a prepared corpus.
    output
        The folder to store the classes in.
    """
    induce_classes(Text.load(text, read_only=True), settings, folder_beside(output)).save(output)
