"""The `train-student` step."""

from pathlib import Path

from preorder.classes.features import WordFeatures
from preorder.classes.model import WordClasses
from preorder.core.checkpoints import checkpoints
from preorder.core.digest import code_digest
from preorder.core.text import Text
from preorder.reorder.settings import StudentSettings
from preorder.reorder.teacher.judgements import Judgements
from preorder.reorder.teacher.student import train


def run(
    judgements: Path,
    source: Path,
    classes: Path,
    *,
    output: Path,
    settings: StudentSettings = StudentSettings(),
    gpu: bool = False,
) -> None:
    """Train a `contextual` preorderer on a teacher's judgements, in place of the links.

    Parameters
    ----------
    judgements
        Their folder, from `judge-source`.
    source
        The prepared source text.
    classes
        Its word classes.
    output
        The folder to store the preorderer in.
    gpu
        Train on a GPU if there is one.
    """
    text, clustering = Text.load(source, read_only=True), WordClasses.load(classes)
    word_features = WordFeatures.of(text, clustering, settings.words, least_count=2)
    inputs = judgements, source, classes
    with checkpoints(output, inputs, settings, code_digest(__name__)) as resume:
        train(Judgements.load(judgements), word_features, settings, gpu, resume).save(output)
