"""Train a compact parser from a treebank."""

import logging
from pathlib import Path

import torch

from preorder.core import storage
from preorder.core.errors import PreorderError
from preorder.networks.weights import pack
from preorder.syntax.accuracy import accuracy
from preorder.syntax.compact_training import train_networks
from preorder.syntax.conllu import read_sentences
from preorder.syntax.parser import load_parser
from preorder.syntax.settings import ParserSettings
from preorder.syntax.sources import COMPACT, FOLDER_KIND, check, new_details, treebank_files

_MIN_SENTENCES = 10


def run(language: str, *, output: Path, settings: ParserSettings, gpu: bool = False) -> None:
    """Train a compact tagger and parser from a CoNLL-U treebank.

    Parameters
    ----------
    language
        The treebank's language code.
    output
        The parser folder to write.
    settings
        `treebank` names the data, and `training` the sizes and schedule.
    gpu
        Train on a GPU if there is one.
    """
    if not settings.treebank:
        raise PreorderError("there is nothing to train a parser on: set parser.treebank")
    check(settings, language)
    train_file, dev_file = treebank_files(settings.treebank)
    train = list(read_sentences(train_file))
    dev = [sentence.words for sentence in read_sentences(dev_file)] if dev_file else []
    if len(train) < _MIN_SENTENCES:
        raise PreorderError(
            f"{train_file} has {len(train)} sentences, too few to train a parser: "
            f"{_MIN_SENTENCES} is the least, and a useful one needs thousands"
        )
    device = "cuda" if gpu and torch.cuda.is_available() else "cpu"
    vocabularies, weights = train_networks(train, settings.training, device)
    arrays, shapes = pack(weights)
    details = new_details(COMPACT, language) | {"shapes": shapes}
    storage.save(output, FOLDER_KIND, arrays | vocabularies.to_arrays(), details)
    if dev_file and dev:
        scores = accuracy(load_parser(output), dev)
        report = ", ".join(f"{name} {score}" for name, score in scores.items())
        logging.getLogger(__name__).info("on %s: %s", dev_file.name, report)
