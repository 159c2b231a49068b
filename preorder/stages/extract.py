"""The workflow step that builds a phrase table."""

import logging
from pathlib import Path

from preorder.core.errors import PreorderError
from preorder.core.links import load_links
from preorder.core.orders import load_orders
from preorder.core.parallel import usable_threads
from preorder.core.text import Text
from preorder.phrases.aligned import AlignedCorpus
from preorder.phrases.build import build_table
from preorder.phrases.settings import PhraseSettings


def run(
    source: Path,
    target: Path,
    links: Path,
    *,
    output: Path,
    order: Path | None = None,
    settings: PhraseSettings = PhraseSettings(),
    threads: int | None = None,
) -> None:
    """Extract and score phrase pairs, with their reordering model.

    Parameters
    ----------
    source
        The source text, in its original word order.
    target
        The target text.
    links
        Their word alignment, in the source's original positions.
    output
        The folder for the phrase table. Scratch files are kept beside it while it is built.
    order
        A word order for each source sentence, to apply first.
    settings
        How pairs are extracted, scored and pruned.
    threads
        Most threads to use; by default, one for each CPU.
    """
    source_text, target_text = Text.load(source), Text.load(target)
    corpus = AlignedCorpus(source_text.sentences, target_text.sentences, load_links(links))
    orders = load_orders(order) if order else None
    output.parent.mkdir(parents=True, exist_ok=True)
    try:
        if orders:
            corpus = corpus.reordered(orders)
            source_text = Text(corpus.source, source_text.vocabulary)
        table = build_table(
            source_text, target_text, corpus.links, settings, usable_threads(threads), output.parent
        )
    except PreorderError as error:
        inputs = ", ".join(str(path) for path in (source, target, links, order) if path)
        raise PreorderError(f"{inputs}: {error}") from error
    table.save(output)
    logging.getLogger(__name__).info("kept %s phrase pairs", f"{len(table):,}")
