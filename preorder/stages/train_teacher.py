"""The `train-teacher` step."""

from dataclasses import replace
from pathlib import Path

from preorder.core.checkpoints import checkpoints
from preorder.core.digest import code_digest
from preorder.reorder.settings import TeacherSettings
from preorder.reorder.teacher.encoder import Encoder
from preorder.reorder.teacher.training import train
from preorder.reorder.training_corpus import load_training


def run(
    encoder: Path,
    source: Path,
    links: Path,
    classes: Path,
    *,
    output: Path,
    settings: TeacherSettings = TeacherSettings(),
    gpu: bool = False,
) -> None:
    """Fine-tune a pretrained encoder on an aligned corpus's word order, less its held-out pairs.

    Parameters
    ----------
    encoder
        Its folder, from `fetch-encoder`.
    source
        The prepared source text.
    links
        Its alignment with the target.
    classes
        Its word classes.
    output
        The folder to store the teacher in.
    gpu
        Train on a GPU if there is one.
    """
    training = load_training(source, links, classes, None, None, settings)
    inputs = encoder, source, links, classes
    with checkpoints(output, inputs, settings, code_digest(__name__)) as resume:
        training = replace(training, gpu=gpu, resume=resume)
        train(training, Encoder.load(encoder), settings).save(output)
