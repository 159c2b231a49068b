"""The CoNLL-U format of Universal Dependencies."""

import re
import unicodedata
from collections.abc import Iterator, Sequence
from itertools import accumulate, groupby
from pathlib import Path
from typing import NamedTuple

from preorder.core.errors import LineError, PreorderError
from preorder.core.files import read_lines
from preorder.core.text import Text
from preorder.core.trees import ROOT, Trees
from preorder.syntax.words import (
    BLANK,
    Word,
    depth,
    regroup,
    spill_trees,
    split,
    to_words,
    with_one_root,
)

_COLUMNS = 10
_NUMBER = re.compile(r"[0-9]{1,9}")
_RANGE = re.compile(r"([0-9]{1,9})-([0-9]{1,9})")
_EMPTY_NODE = re.compile(r"[0-9]+\.[0-9]+")


class Sentence(NamedTuple):
    words: list[Word]  # one root, no cycle
    lines: list[int]  # each word's line in the file
    glued: list[bool]  # whether the next word follows with no space
    multiword: dict[int, tuple[str, range]]  # by first word: a token such as "al" and its words


def read_sentences(path: Path) -> Iterator[Sentence]:
    """Yield checked sentences. Empty nodes are left out, and later roots hang from the first.

    A form with spaces becomes a word for each piece, since no token holds a space.
    """
    numbered = enumerate(read_lines(path), 1)
    for _, block in groupby(numbered, lambda row: bool(row[1].strip())):
        rows = [(number, line) for number, line in block if line.strip() and line[0] != "#"]
        if rows:
            yield _sentence(path, rows)


def read_trees(path: Path, text: Text, scratch: Path | None = None) -> Trees:
    """Read a parse of `text`, into scratch files.

    Case may differ, an empty line of the text has no sentence in the file, a line may have
    several, and a token may be a multiword token or several words in a row.
    """
    return spill_trees(_parsed(path, text), scratch)


def _parsed(path: Path, text: Text) -> Iterator[list[Word]]:
    sentences = read_sentences(path)
    for number, tokens in enumerate(text, 1):
        words: list[Word] = []
        while len(words) < len(tokens):
            sentence = next(sentences, None)
            if sentence is None:
                raise PreorderError(
                    f"{path} ends before sentence {number:,} of {len(text):,} is complete: "
                    "it must hold a parse of the whole text"
                )
            start = len(words)
            for word in regroup(sentence.words, _match(path, sentence, tokens[start:], number)):
                words.append(word if word.head == ROOT else word._replace(head=word.head + start))
        yield with_one_root(words)
    if extra := next(sentences, None):
        problem = f"the text has only {len(text):,} sentences: remove the rest, or name their text"
        raise LineError(path, extra.lines[0], problem)


def conllu_lines(text: Text, trees: Trees) -> Iterator[str]:
    """Print trees. The format has no empty sentences, so `sent_id` gives the line of the text."""
    for number, words in enumerate(to_words(text, trees), 1):
        if words:
            yield f"# sent_id = {number}"
            yield f"# text = {' '.join(word.form for word in words)}"
            for position, (form, tag, fine_tag, head, label) in enumerate(words, 1):
                yield f"{position}\t{form}\t_\t{tag}\t{fine_tag}\t_\t{head + 1}\t{label}\t_\t_"
            yield ""


def _sentence(path: Path, rows: Sequence[tuple[int, str]]) -> Sentence:
    words: list[Word] = []
    lines, glued, multiword, pieces = [], [], {}, []
    for number, line in rows:
        fields = unicodedata.normalize("NFC", line).strip().split("\t")
        if len(fields) != _COLUMNS:
            problem = f"CoNLL-U has {_COLUMNS} columns with tabs between them, not {len(fields)}"
            raise LineError(path, number, problem)
        index, form, _, tag, fine_tag, _, head, label, _, misc = (
            "".join(field.split()) or BLANK for field in fields
        )
        if _EMPTY_NODE.fullmatch(index):
            continue
        if (span := _RANGE.fullmatch(index)) and len(words) + 1 == int(span[1]) < int(span[2]):
            multiword[len(words)] = form, range(len(words), int(span[2]))
            continue
        if index != str(len(words) + 1):
            problem = f"expected word {len(words) + 1}, not {index!r} (an empty line ends a tree)"
            raise LineError(path, number, problem)
        if not _NUMBER.fullmatch(head):
            raise LineError(path, number, f"the head must be a word's number or 0, not {head!r}")
        words.append(Word(form, tag, fine_tag, int(head) - 1, label))
        pieces.append(fields[1].split() or [BLANK])
        lines.append(number)
        glued.append("SpaceAfter=No" in misc)
    if not words or any(span.stop > len(words) for _, span in multiword.values()):
        raise LineError(path, rows[-1][0], "the sentence ends before all of its words are given")
    _check_tree(path, words, lines)
    return _split_at_spaces(Sentence(with_one_root(words), lines, glued, multiword), pieces)


def _split_at_spaces(sentence: Sentence, pieces: Sequence[Sequence[str]]) -> Sentence:
    words, lines, glued, multiword = sentence
    firsts = list(accumulate(map(len, pieces), initial=0))
    if firsts[-1] == len(words):
        return sentence
    owners = [position for position, forms in enumerate(pieces) for _ in forms]
    return Sentence(
        split(words, pieces),
        [lines[owner] for owner in owners],
        [glued[owner] and place + 1 == firsts[owner + 1] for place, owner in enumerate(owners)],
        {
            firsts[start]: (form, range(firsts[start], firsts[span.stop]))
            for start, (form, span) in multiword.items()
        },
    )


def _check_tree(path: Path, words: Sequence[Word], lines: Sequence[int]) -> None:
    for word, line in zip(words, lines, strict=True):
        if word.head >= len(words):
            problem = f"head {word.head + 1} lies outside a sentence of {len(words)} words"
            raise LineError(path, line, problem)
    for position, line in enumerate(lines):
        if depth(words, position) == len(words):
            raise LineError(path, line, "this word's heads run in a cycle and never reach 0")


def _match(
    path: Path, sentence: Sentence, tokens: Sequence[str], number: int
) -> list[tuple[str, range]]:
    """Find the words of each token, as far as the sentence goes."""
    matched: list[tuple[str, range]] = []
    start = 0
    for token in tokens:
        span = _spelling(sentence, start, token.lower())
        if span is None:
            break
        matched.append((token, span))
        start = span.stop
        if start == len(sentence.words):
            return matched
    expected = repr(tokens[len(matched)]) if len(matched) < len(tokens) else "no more tokens"
    raise LineError(
        path,
        sentence.lines[start],
        f"found {sentence.words[start].form!r} where sentence {number:,} of the text has "
        f"{expected}: parse the tokenized text, and keep the parser from changing its tokens",
    )


def _spelling(sentence: Sentence, start: int, token: str) -> range | None:
    if start in sentence.multiword and sentence.multiword[start][0].lower() == token:
        return sentence.multiword[start][1]
    spelt = ""
    for stop, word in enumerate(sentence.words[start:], start + 1):
        spelt += word.form
        if spelt.lower() == token:
            return range(start, stop)
    return None
