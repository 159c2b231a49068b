"""The `import-translation` step."""

import unicodedata
from pathlib import Path

from preorder.core import storage
from preorder.core.errors import PreorderError
from preorder.core.files import read_lines, write_lines
from preorder.evaluate.stored import load_set


def run(file: Path, sentences: Path, *, output: Path) -> None:
    """Take another tool's translation of a test set, to score it like our own.

    Parameters
    ----------
    file
        UTF-8 text with a line for each source line, detokenized like the references.
    sentences
        The test set, from `read-set`.
    output
        The folder to make, with translation.txt.
    """
    lines = [unicodedata.normalize("NFC", line) for line in read_lines(file)]
    count = len(load_set(sentences).sources)
    if not any(map(str.strip, lines[count:])):  # an editor may leave blank lines at the end
        del lines[count:]
    if len(lines) != count:
        raise PreorderError(
            f"{file} has {len(lines):,} line{'s' * (len(lines) != 1)}, but its test set has "
            f"{count:,}: each line must translate the same line of the set"
        )
    with storage.new_folder(output, "translation") as folder:
        write_lines(folder / "translation.txt", lines)
