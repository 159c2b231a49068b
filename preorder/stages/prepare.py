"""The `prepare` step."""

import logging
from pathlib import Path

from preorder.core import storage
from preorder.core.files import write_lines
from preorder.core.scratch import folder_beside
from preorder.corpus.cleaning import clean
from preorder.corpus.exclusions import read_exclusions
from preorder.corpus.languages import Languages
from preorder.corpus.preparing import TargetCasing, prepare
from preorder.corpus.rows import save_rows
from preorder.corpus.settings import CleaningSettings, TextSettings
from preorder.corpus.tokenized import TokenizedText, load_corpus_lines


def run(
    source: Path,
    target: Path,
    *,
    source_language: str,
    target_language: str,
    output: Path,
    exclusions: Path | None = None,
    sets: tuple[Path, ...] = (),
    settings: TextSettings = TextSettings(),
    cleaning: CleaningSettings = CleaningSettings(),
) -> None:
    """Clean, mask and truecase a tokenized corpus.

    Parameters
    ----------
    source
        The source side, from `tokenize`.
    target
        The target side, from `tokenize`.
    source_language
        The source's language code.
    target_language
        The target's language code.
    output
        The folder to make, with `source`, `target`, `rows`, `text`, `casing` and `cleaning.tsv`.
    exclusions
        The keys of sentences to keep out of training.
    sets
        Folders from `read-set`, whose sentences are kept out too.
    """
    excluded = read_exclusions(exclusions, sets)
    source_tokens, target_tokens = TokenizedText.load(source), TokenizedText.load(target)
    corpus_lines = load_corpus_lines(source)
    rows, dropped = clean(source_tokens.text, target_tokens.text, corpus_lines, excluded, cleaning)
    counts = {"read": len(source_tokens.text), **dropped, "kept": len(rows)}
    logging.getLogger(__name__).info("pairs " + ", ".join(f"{k}: {n:,}" for k, n in counts.items()))

    languages = Languages(source_language, target_language)
    casing, scratch = (
        TargetCasing.learn(target_tokens, rows, target_language),
        folder_beside(output),
    )
    prepared = prepare(source_tokens, target_tokens, languages, settings, rows, casing, scratch)
    with storage.new_folder(output, "prepared corpus", counts) as folder:
        prepared.source.save(folder / "source")
        prepared.target.save(folder / "target")
        prepared.processor.save(folder / "text")
        casing.save(folder / "casing")
        save_rows(folder / "rows", rows, corpus_lines)
        table = (f"{outcome}\t{count}" for outcome, count in counts.items())
        write_lines(folder / "cleaning.tsv", ["outcome\tpairs", *table])
