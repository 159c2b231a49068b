"""Japanese: MeCab's short units, through fugashi and UniDic."""

import shlex
from pathlib import Path

import fugashi
import unidic_lite

from preorder.corpus.tokenizers.base import Cutter
from preorder.corpus.tokenizers.segmented import with_segmenter


def create(language: str, split_hyphens: bool) -> Cutter:
    # Named, because fugashi would prefer any full UniDic that is installed.
    dictionary = Path(unidic_lite.DICDIR)
    options = ["-Owakati", "-d", str(dictionary), "-r", str(dictionary / "mecabrc")]
    tagger = fugashi.GenericTagger(shlex.join(options))
    return with_segmenter(lambda run: tagger.parse(run).split(), split_hyphens)
