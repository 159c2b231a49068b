"""Chinese: Jieba's words, from its Rust port."""

import rjieba

from preorder.corpus.tokenizers.base import Cutter
from preorder.corpus.tokenizers.segmented import with_segmenter


def create(language: str, split_hyphens: bool) -> Cutter:
    return with_segmenter(rjieba.cut, split_hyphens)
