"""The `judge-source` step."""

from pathlib import Path

import numpy as np

from preorder.core.blocks import evenly
from preorder.core.checkpoints import checkpoints
from preorder.core.digest import code_digest
from preorder.core.parallel import usable_threads
from preorder.core.text import Text
from preorder.reorder.crossings import learnable_rows
from preorder.reorder.teacher.encoder import Encoder
from preorder.reorder.teacher.judging import judge
from preorder.reorder.teacher.network import Teacher


def run(
    teacher: Path,
    encoder: Path,
    source: Path,
    *,
    tokens: int,
    output: Path,
    more: Path | None = None,
    gpu: bool = False,
    threads: int | None = None,
) -> None:
    """Store a teacher's odds that each two words swap, for a student to learn.

    Parameters
    ----------
    teacher
        Its folder, from `train-teacher`.
    encoder
        The one that it was made from.
    source
        The prepared source text. Its held-out pairs are left out.
    tokens
        About the most to judge. Larger texts are sampled evenly.
    output
        The folder to store the judgements in.
    more
        Further source text, from `prepare-monolingual`.
    gpu
        Use a GPU if there is one.
    threads
        The most threads to use; all CPUs by default.
    """
    own, *others = (Text.load(path, read_only=True) for path in (source, more) if path)
    texts = [(own, learnable_rows(len(own))), *((each, np.arange(len(each))) for each in others)]
    share = tokens / sum(len(each.sentences.values) for each, _ in texts)
    samples = [each.fetch(evenly(rows, share * len(rows))).compact() for each, rows in texts]
    network, threads = Teacher.load(teacher, Encoder.load(encoder)), usable_threads(threads)
    inputs = teacher, encoder, source, more
    with checkpoints(output, inputs, tokens, code_digest(__name__)) as resume:
        judge(network, Text.concatenate(samples), threads, gpu, resume).save(output)
