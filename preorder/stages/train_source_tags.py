"""The `train-source-tags` step."""

from pathlib import Path

from preorder.core.links import load_links
from preorder.lm.estimate import estimate
from preorder.lm.settings import LanguageModelSettings
from preorder.reorder.graphs.tags import unfolded_orders
from preorder.reorder.settings import Tags
from preorder.reorder.stored import load_tagged


def run(
    source: Path,
    links: Path,
    *,
    output: Path,
    tags: Tags = "universal",
    trees: Path | None = None,
    rows: Path | None = None,
    classes: Path | None = None,
    settings: LanguageModelSettings = LanguageModelSettings(),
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
    text, its_tags = load_tagged(source, tags, trees, rows, classes)
    orders = unfolded_orders(text.sentences, load_links(links))
    estimate(its_tags.permute(orders), settings).save(output)
