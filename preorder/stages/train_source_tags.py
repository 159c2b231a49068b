"""The `train-source-tags` step."""

from collections.abc import Iterator
from pathlib import Path

from preorder.classes.model import WordClasses
from preorder.core.blocks import fetch
from preorder.core.links import load_links
from preorder.core.scratch import folder_beside
from preorder.core.text import Text
from preorder.lm.estimate import estimate
from preorder.lm.settings import LanguageModelSettings
from preorder.reorder.graphs.tags import source_tags, unfolded_orders
from preorder.reorder.settings import Tags
from preorder.reorder.stored import StoredSource


def run(
    source: Path,
    links: Path,
    *,
    output: Path,
    tags: Tags = "universal",
    trees: Path | None = None,
    rows: Path | None = None,
    classes: Path | None = None,
    settings: LanguageModelSettings = LanguageModelSettings(prune=()),
) -> None:
    """Estimate an n-gram model of the source's tags, in the order of their words' translations.

    Parameters
    ----------
    source
        The prepared source text.
    links
        Its alignment with the target.
    output
        The folder to store the model in.
    tags
        Which tags: the parser's universal or fine ones, or word classes.
    trees
        The parsed source, for the parser's tags.
    rows
        The rows of the parsed text that cleaning kept.
    classes
        The source's word classes, if they are the tags.
    """
    stored, all_links = StoredSource(source, trees, rows), load_links(links, read_only=True)
    clustering, scratch = WordClasses.load(classes) if classes else None, folder_beside(output)

    def unfolded() -> Iterator[Text]:
        for its_rows, block in stored.blocks():
            orders = unfolded_orders(block.words.sentences, fetch(all_links, its_rows))
            yield source_tags(block, tags, clustering).permute(orders)

    estimate(Text.spill(unfolded(), scratch), settings, scratch=scratch).save(output)
