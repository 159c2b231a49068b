"""Korean: morphemes as they are spelt, from MeCab-ko."""

from functools import lru_cache

import mecab_ko

from preorder.corpus.tokenizers.base import Cutter
from preorder.corpus.tokenizers.segmented import with_segmenter


def create(language: str, split_hyphens: bool) -> Cutter:
    tagger = mecab_ko.Tagger("-Owakati")
    cut = with_segmenter(lambda run: tagger.parse(run).split(), split_hyphens)
    cut_known = lru_cache(1 << 19)(cut)
    return lambda run, following: cut_known(run, "")
