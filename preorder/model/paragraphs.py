"""Translating running text a sentence at a time, keeping its line breaks and indentation."""

import re
from collections.abc import Callable

import sentencex

from preorder.corpus.languages import base_language
from preorder.corpus.pieces import LINE_TEXT
from preorder.evaluate.languages import is_unspaced


def translate_paragraphs(
    texts: list[str], source: str, target: str, translate: Callable[[list[str]], list[list[str]]]
) -> list[list[str]]:
    """For each text, its best translation and then alternatives.

    `translate` lists those of each sentence. A text's n-th takes the n-th of all its sentences.
    """
    lines = {line: _sentences(line, source) for text in texts for line in LINE_TEXT.findall(text)}
    sentences = list(dict.fromkeys(sentence for parts in lines.values() for sentence in parts))
    found = dict(zip(sentences, translate(sentences), strict=True))
    space = "" if is_unspaced(target) else " "

    def write(text: str, rank: int) -> str:
        def translated(line: re.Match[str]) -> str:
            choices = (found[sentence] for sentence in lines[line[0]])
            return space.join(each[min(rank, len(each) - 1)] for each in choices)

        return LINE_TEXT.sub(translated, text)

    ranks = range(max(map(len, found.values()), default=1))
    return [list(dict.fromkeys(write(text, rank) for rank in ranks)) for text in texts]


def _sentences(line: str, language: str) -> list[str]:
    return [
        part.strip() for part in sentencex.segment(base_language(language), line) if part.strip()
    ]
