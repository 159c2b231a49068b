"""The `train-target-tags` step."""

from pathlib import Path

from preorder.classes.induction import induce_classes
from preorder.classes.settings import ClassSettings
from preorder.lm.settings import LanguageModelSettings
from preorder.lm.target_tags import TargetTagModel
from preorder.reorder.graphs.tags import commonest_tags
from preorder.reorder.stored import load_source


def run(
    target: Path,
    *,
    output: Path,
    trees: Path | None = None,
    rows: Path | None = None,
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
        The rows of the parsed text that cleaning kept.
    """
    side = load_source(target, trees, rows)
    tags = commonest_tags(side.words, side.parsed) if trees else induce_classes(side.words, classes)
    TargetTagModel.train(side.words, tags, settings).save(output)
