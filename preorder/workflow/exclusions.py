"""Lists the local dev and test sentences that must stay out of a training text.

A new test set must retrain nothing unless it takes a training line away. So a list is kept for as
long as it removes the very lines that the current sets would.
"""

from collections.abc import Callable, Iterable
from pathlib import Path

from tqdm import tqdm

from preorder.core.errors import PreorderError
from preorder.core.files import read_lines, write_lines
from preorder.corpus.exclusions import keys_of, sentence_key
from preorder.workflow.locations import EXCLUSIONS

Lines = Callable[[], Iterable[str]]


def exclusion_list(text: str, sets: str, text_lines: Lines, set_lines: Lines) -> Path:
    """`text` and `sets` identify those lines. The text is read only when the sets have changed."""
    path = EXCLUSIONS / text / f"{sets}.txt"
    if not path.exists():
        keys = keys_of(set_lines())
        files = sorted(path.parent.glob("[!.]*.txt"), key=lambda file: -file.stat().st_mtime)
        earlier = [set(read_lines(file)) for file in files]
        if keys not in earlier:
            present = _present(set().union(*(keys ^ other for other in earlier)), text_lines)
            keys = next((other for other in earlier if present.isdisjoint(keys ^ other)), keys)
        write_lines(path, sorted(keys))
    return path


def _present(keys: set[str], lines: Lines) -> set[str]:
    if not keys:
        return keys
    task = "The dev or test sets have changed. Looking for them in the training text"
    try:
        text = tqdm(lines(), task, unit=" lines", delay=2, leave=False)
        return keys.intersection(map(sentence_key, text))
    except PreorderError:  # not downloaded yet, or a fault that the corpus's own check reports
        return keys
