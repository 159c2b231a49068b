"""The `tokenize` step."""

from collections import deque
from collections.abc import Iterator
from itertools import islice
from pathlib import Path

from tqdm import tqdm

from preorder.core.parallel import shard_rows, usable_threads
from preorder.core.scratch import folder_beside
from preorder.corpus.languages import Languages, Side
from preorder.corpus.reading import read_side
from preorder.corpus.settings import Corpus, TextSettings
from preorder.corpus.tokenized import tokenize_lines


def run(
    *,
    corpora: list[Corpus],
    side: Side,
    source_language: str,
    target_language: str,
    output: Path,
    settings: TextSettings = TextSettings(),
    shard: int = 0,
    shards: int = 1,
    threads: int | None = None,
) -> None:
    """Tokenize one side of some corpora, keeping a row for every pair.

    Parameters
    ----------
    corpora
        Local corpora, as a JSON list.
    side
        Which side to read.
    source_language
        The source's language code.
    target_language
        The target's language code.
    output
        The tokenized text to write.
    shard
        Which part of the lines to take, counted from 0.
    shards
        The number of equal parts.
    threads
        How many processes to use; by default, one for each CPU.
    """
    languages = Languages(source_language, target_language)
    counts: list[int] = []

    def lines() -> Iterator[str]:
        for corpus in corpora:
            counts.append(0)
            for line in read_side(corpus, languages, side):
                counts[-1] += 1
                yield line

    own = lines()
    if shards > 1:
        deque(own, 0)  # counting the lines is far quicker than tokenizing them
        rows = shard_rows(sum(counts), shard, shards)
        every = (line for corpus in corpora for line in read_side(corpus, languages, side))
        own = islice(every, rows.start, rows.stop)
    progress = tqdm(own, "tokenizing", unit=" lines", mininterval=5)
    processes, scratch = usable_threads(threads), folder_beside(output)
    tokenize_lines(progress, languages.of(side), settings, processes, scratch).save(output, counts)
