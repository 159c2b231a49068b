"""The `train-target-tags` step."""

from pathlib import Path

from preorder.classes.induction import induce_classes
from preorder.classes.settings import ClassSettings
from preorder.core.scratch import folder_beside
from preorder.core.text import Text
from preorder.lm.settings import LanguageModelSettings
from preorder.lm.target_tags import TargetTagModel
from preorder.reorder.graphs.tags import commonest_tags
from preorder.reorder.stored import StoredSource


def run(
    target: Path,
    *,
    output: Path,
    trees: Path | None = None,
    rows: Path | None = None,
    dev: Path | None = None,
    classes: ClassSettings = ClassSettings(),
    settings: LanguageModelSettings = LanguageModelSettings(),
) -> None:
    """Give each target word a tag, and estimate an n-gram model of the tags.

    Parameters
    ----------
    target
        The prepared target text.
    output
        The folder to store the model in.
    trees
        The parsed target. Without it, induced classes stand in for tags.
    rows
        The prepared corpus's `rows`, for `trees` and `dev`.
    dev
        A prepared text to fit a weight for each training corpus on.
    """
    side, scratch = StoredSource(target, trees, rows), folder_beside(output)
    if trees:
        tags = commonest_tags(block for _, block in side.blocks())
    else:
        tags = induce_classes(side.words, classes, scratch)
    dev_text = Text.load(dev) if dev else None
    TargetTagModel.train(side.words, tags, settings, rows, dev_text, scratch).save(output)
