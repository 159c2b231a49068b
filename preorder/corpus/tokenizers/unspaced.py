"""Thai, Lao, Khmer, Burmese and Tibetan: a token for each letter with its marks.

Phrases then do the work of a dictionary.
"""

import regex

from preorder.corpus.tokenizers.base import Cutter
from preorder.corpus.tokenizers.segmented import with_segmenter


def create(language: str, split_hyphens: bool) -> Cutter:
    return with_segmenter(regex.compile(r"\X").findall, split_hyphens)
