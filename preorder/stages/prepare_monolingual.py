"""The `prepare-monolingual` step."""

from pathlib import Path

import numpy as np

from preorder.core.files import read_sentences
from preorder.core.parallel import usable_threads
from preorder.core.scratch import folder_beside
from preorder.core.text import Text
from preorder.corpus.exclusions import read_exclusions, sentence_key
from preorder.corpus.preparing import TargetCasing, source_words
from preorder.corpus.processor import TextProcessor
from preorder.corpus.settings import TextSettings
from preorder.corpus.tokenized import tokenize_lines


def run(
    files: list[Path],
    *,
    language: str,
    output: Path,
    exclusions: Path | None = None,
    sets: tuple[Path, ...] = (),
    casing: Path | None = None,
    source: Path | None = None,
    settings: TextSettings = TextSettings(),
    threads: int | None = None,
) -> None:
    """Tokenize, mask and truecase more target text for the language model, or source text.

    Parameters
    ----------
    files
        UTF-8 text, a sentence a line, compressed or not.
    language
        Its language code.
    output
        The folder to store the text in.
    exclusions
        The keys of sentences to leave out.
    sets
        Folders from `read-set`, whose sentences are left out too.
    casing
        A prepared corpus's `casing`, to use in place of learning the files' own.
    source
        A prepared corpus's `text`, if the files are to be prepared as its source was.
    threads
        How many processes to use; by default, one for each CPU.
    """
    excluded = read_exclusions(exclusions, sets) | {""}
    lines = (line for file in files for line in read_sentences(file))
    kept = (line for line in lines if sentence_key(line) not in excluded)
    scratch = folder_beside(output)
    tokens = tokenize_lines(kept, language, settings, usable_threads(threads), scratch)
    rows = np.arange(len(tokens.text))
    if source:
        sentences = source_words(TextProcessor.load(source), tokens, rows)
    else:
        chosen = TargetCasing.load(casing) if casing else TargetCasing.learn(tokens, rows, language)
        sentences = chosen.words(tokens, rows)
    Text.spill_tokens(sentences, scratch).save(output)
