"""The workflow step that indexes an aligned corpus."""

import logging
from pathlib import Path

from preorder.core.parallel import usable_threads
from preorder.core.text import Text
from preorder.corpus.languages import Languages
from preorder.corpus.rows import load_corpus_sizes
from preorder.phrases.aligned import load_aligned
from preorder.phrases.build import Builder
from preorder.phrases.corpora import Corpora
from preorder.phrases.settings import PhraseSettings, Units


def run(
    source: Path,
    target: Path,
    links: Path,
    *,
    output: Path,
    source_language: str | None = None,
    target_language: str | None = None,
    order: Path | None = None,
    rows: Path | None = None,
    dev: Path | None = None,
    units: Units = "phrases",
    settings: PhraseSettings = PhraseSettings(),
    threads: int | None = None,
) -> None:
    """Index an aligned corpus, and extract the pairs of its frequent phrases.

    Parameters
    ----------
    source
        The source text, in its original word order.
    target
        The target text.
    links
        Their word alignment, in the source's original positions.
    source_language
        The source's language code. Without it, pairs that change a number or lose a word stay.
    target_language
        The target's language code.
    output
        The folder for the index. Scratch files are kept beside it while it is built.
    order
        A word order for each source sentence, to apply first.
    rows
        The prepared corpus's rows, which tell its corpora apart. Without them, it is one.
    dev
        Prepared target text, by which those corpora are weighted.
    units
        All phrase pairs, or only the tuples of an n-gram translation system.
    settings
        How pairs are extracted, scored and pruned.
    threads
        Most threads to use; by default, one for each CPU.
    """
    output.parent.mkdir(parents=True, exist_ok=True)
    languages = Languages(source_language, target_language or "und") if source_language else None
    builder = Builder(settings, units, usable_threads(threads), output.parent, shows_progress=True)
    texts = load_aligned(source, target, links, order, output.parent)
    corpora = Corpora.alike(load_corpus_sizes(rows).tolist()) if rows else None
    if corpora and dev:
        corpora = corpora.weighted_for(texts[1], Text.load(dev))
        logging.getLogger(__name__).info("the corpora's weights: %s", corpora.weights.tolist())
    packed = builder.pack(*texts, languages, corpora)
    del texts  # and with it their scratch files
    builder.index(packed).save(output)
