"""The `check-corpus` step."""

from collections import deque
from collections.abc import Iterator
from pathlib import Path
from typing import Literal

from preorder.core.errors import PreorderError
from preorder.core.files import write_json
from preorder.corpus.checks import dev_size_problems, shard_problems
from preorder.corpus.languages import Languages
from preorder.corpus.plausibility.faults import faults
from preorder.corpus.reading import read_pairs
from preorder.corpus.settings import Corpus


def run(
    *,
    corpora: list[Corpus],
    source_language: str,
    target_language: str,
    output: Path,
    role: Literal["train", "dev", "test"] = "train",
    plausibility: bool = True,
    shards: int = 1,
    held_out: int = 0,
) -> None:
    """Read corpora through, and refuse all that are unreadable, implausible or too small.

    Parameters
    ----------
    corpora
        Local corpora, as a JSON list.
    source_language
        The source's language code.
    target_language
        The target's language code.
    output
        The JSON file to write, with the number of pairs.
    role
        What they are for.
    plausibility
        Refuse sides that look swapped, identical, out of step or in another language.
    shards
        How many parts training will cut them into.
    held_out
        How many of their pairs dev and test sets will take.
    """
    languages, count = Languages(source_language, target_language), 0

    def counted(corpus: Corpus) -> Iterator[tuple[str, str]]:
        nonlocal count
        for pair in read_pairs(corpus, languages):
            count += all(map(str.strip, pair))
            yield pair

    errors, doubts = [], []
    for corpus in corpora:
        pairs = counted(corpus)
        try:
            if plausibility:
                doubts += [f"{corpus.path}: {fault}" for fault in faults(pairs, languages)]
            deque(pairs, 0)
        except PreorderError as error:
            errors.append(str(error))
    errors = errors or [
        *(dev_size_problems(count) if role == "dev" else []),
        *shard_problems(shards, count - held_out),
    ]
    if doubts:
        doubts.append("To go on regardless, give the pair `cleaning: {check: false}`")
    if errors or doubts:
        raise PreorderError("\n".join([*errors, *doubts]))
    write_json(output, {"pairs": count})
