"""The `tokenize` step."""

from collections.abc import Iterator
from pathlib import Path

from tqdm import tqdm

from preorder.core.parallel import usable_threads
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
    threads
        How many processes to use; by default, one for each CPU.
    """
    languages = Languages(source_language, target_language)
    counts = [0] * len(corpora)

    def lines() -> Iterator[str]:
        for number, corpus in enumerate(corpora):
            for line in read_side(corpus, languages, side):
                counts[number] += 1
                yield line

    progress = tqdm(lines(), "tokenizing", unit=" lines", mininterval=5)
    tokens = tokenize_lines(progress, languages.of(side), settings, usable_threads(threads))
    tokens.save(output, counts)
