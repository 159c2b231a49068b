"""Parse a shard of a text."""

import logging
from pathlib import Path

from preorder.core.parallel import shard_rows, usable_threads
from preorder.corpus.tokenized import TokenizedText
from preorder.syntax.parser import MAX_LENGTH, load_parser


def run(
    tokens: Path,
    parser: Path,
    *,
    output: Path,
    shard: int = 0,
    shards: int = 1,
    max_length: int = MAX_LENGTH,
    gpu: bool = False,
    threads: int | None = None,
) -> None:
    """Give each sentence a dependency tree over its own tokens.

    Parameters
    ----------
    tokens
        The stored text, in its original case.
    parser
        A parser folder.
    output
        Where to store the trees.
    shard
        Which part of the text to parse, counted from 0.
    shards
        The number of equal parts.
    max_length
        A sentence with more tokens gets a flat tree without being parsed.
    gpu
        Run a pretrained Stanza model on a GPU if there is one.
    threads
        The most threads to use; all CPUs by default.
    """
    whole = TokenizedText.load(tokens)
    part = whole.take(shard_rows(len(whole.text), shard, shards))
    text, glued = part.text, part.text.sentences.with_values(part.glued)
    if too_long := (text.sentences.lengths > max_length).sum():
        message = "%d sentences have more than %d tokens and get flat trees"
        logging.getLogger(__name__).info(message, too_long, max_length)
    trees = load_parser(parser, gpu).parse(
        text, usable_threads(threads), max_length, progress=True, glued=glued
    )
    trees.save(output, text)
