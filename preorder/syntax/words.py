"""Parsed sentences as lists of words, and their conversion to and from `Trees`."""

from collections.abc import Iterable, Iterator, Sequence
from itertools import accumulate, islice
from pathlib import Path
from typing import NamedTuple

import numpy as np

from preorder.core.blocks import RowFile
from preorder.core.ragged import Ragged
from preorder.core.text import Text, TextFile, Vocabulary
from preorder.core.trees import ROOT, Trees

_SENTENCES_AT_ONCE = 5000
BLANK = "_"


class Word(NamedTuple):
    form: str
    tag: str
    fine_tag: str
    head: int  # a position in the sentence, or ROOT
    label: str


def flat_tree(forms: Sequence[str]) -> list[Word]:
    """Hang every word from the first."""
    return with_one_root([Word(form, "X", BLANK, ROOT, "root") for form in forms], "dep")


def with_one_root(words: Sequence[Word], label: str = "parataxis") -> list[Word]:
    """Hang any later roots from the first."""
    roots = [position for position, word in enumerate(words) if word.head == ROOT]
    joined = list(words)
    for position in roots[1:]:
        joined[position] = words[position]._replace(head=roots[0], label=label)
    return joined


def depth(words: Sequence[Word], position: int) -> int:
    """The number of arcs up to a root; `len(words)` if they run in a cycle."""
    for steps in range(len(words)):
        position = words[position].head
        if position == ROOT:
            return steps
    return len(words)


def regroup(words: Sequence[Word], tokens: Sequence[tuple[str, range]]) -> list[Word]:
    """Make a word of each form and span. It takes the place of the span's highest word.

    The spans cover the sentence in order. Every new arc leads higher, so no cycle can arise.
    """
    new_position = {old: new for new, (_, span) in enumerate(tokens) for old in span} | {ROOT: ROOT}

    def highest(span: range) -> Word:
        if len(span) == 1:
            return words[span.start]
        return words[min(span, key=lambda at: (depth(words, at), words[at].tag == "PUNCT"))]

    kept = [(form, highest(span)) for form, span in tokens]
    return [word._replace(form=form, head=new_position[word.head]) for form, word in kept]


def split(words: Sequence[Word], pieces: Sequence[Sequence[str]]) -> list[Word]:
    """Cut each word into its pieces. The first takes its place, and the others hang from that."""
    firsts = list(accumulate(map(len, pieces), initial=0))
    result = []
    for word, (form, *others), first in zip(words, pieces, firsts, strict=False):
        result.append(
            word._replace(form=form, head=ROOT if word.head == ROOT else firsts[word.head])
        )
        result += (word._replace(form=other, head=first, label="flat") for other in others)
    return result


def to_text(sentences: Sequence[Sequence[Word]]) -> Text:
    return Text.from_tokens([word.form for word in words] for words in sentences)


def to_trees(sentences: Sequence[Sequence[Word]]) -> Trees:
    return Trees(
        Ragged.from_rows([word.head for word in words] for words in sentences),
        Text.from_tokens([word.tag for word in words] for words in sentences),
        Text.from_tokens([word.fine_tag for word in words] for words in sentences),
        Text.from_tokens([word.label for word in words] for words in sentences),
    )


def spill_trees(sentences: Iterable[Sequence[Word]], scratch: Path | None) -> Trees:
    """Like `to_trees`, but in scratch files."""
    heads, unread = RowFile(scratch), iter(sentences)
    columns = [TextFile(scratch) for _ in range(3)]
    while True:
        part = to_trees(list(islice(unread, _SENTENCES_AT_ONCE)))
        heads.append(part.heads)
        for column, text in zip(columns, (part.tags, part.fine_tags, part.labels), strict=True):
            column.append(text)
        if len(part) < _SENTENCES_AT_ONCE:
            return Trees(heads.mapped(), *(column.mapped() for column in columns))


def to_words(text: Text, trees: Trees) -> Iterator[list[Word]]:
    rows = zip(text, trees.tags, trees.fine_tags, trees.labels, strict=True)
    for index, (forms, tags, fine_tags, labels) in enumerate(rows):
        columns = zip(forms, tags, fine_tags, trees.heads.row(index).tolist(), labels, strict=True)
        yield [Word(*fields) for fields in columns]


def concatenate_trees(parts: Sequence[Trees]) -> Trees:
    """Join trees. The vocabularies are the names in use, sorted, so the cuts leave no trace."""
    return Trees(
        Ragged.concatenate([part.heads for part in parts]),
        _concatenate([part.tags for part in parts]),
        _concatenate([part.fine_tags for part in parts]),
        _concatenate([part.labels for part in parts]),
    )


def _concatenate(columns: Sequence[Text]) -> Text:
    used = (column.vocabulary.decode(np.flatnonzero(column.word_counts())) for column in columns)
    vocabulary = Vocabulary(sorted(set().union(*used)))
    return Text(Ragged.concatenate([column.ids_in(vocabulary) for column in columns]), vocabulary)
