"""`preorder explain`."""

from pathlib import Path

from preorder.core.files import write_lines
from preorder.explain import explanation
from preorder.explain.markup import as_svg
from preorder.explain.terminal import print_explanation
from preorder.model.translator import Translator


def explain(
    model: Path,
    sentence: str,
    /,
    *,
    picture: Path | None = None,
    no_memory: bool = False,
    pretokenized: bool = False,
) -> None:
    """Show how a line is translated: its tree, swaps, new order, phrases and feature scores.

    ```
    preorder explain results/en-ja/neural/model 'Delete the volume.' --picture links.svg
    ```

    Parameters
    ----------
    model
        A model folder.
    sentence
        The line to explain.
    picture
        Also draw the links before and after preordering, in this SVG file.
    no_memory
        Translate by machine, with no approved translation and no near matches.
    pretokenized
        Split the sentence at white space only.
    """
    found = explanation.explain(
        Translator.load(model, memory=not no_memory), sentence, pretokenized
    )
    if picture:
        write_lines(picture, [as_svg(found)])
    print_explanation(found)
