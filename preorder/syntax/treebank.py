"""A treebank rewritten to look like the text that its parser will be given."""

from collections.abc import Sequence
from random import Random

from preorder.syntax.conllu import Sentence
from preorder.syntax.words import Word, regroup

_PLACEHOLDERS = {"PROPN": ("%s", "%(name)s", "%(id)s", "{0}", "{name}"), "NUM": ("%d", "%(count)d")}
_PLACEHOLDER_SHARE = 0.04


def as_our_tokens(sentence: Sentence) -> list[Word]:
    """Cut as Moses's tokenizer does: `al` and `well-known` whole, and `don 't` for `do n't`."""
    tokens = []
    start = 0
    while start < len(sentence.words):
        tokens.append(_token_at(sentence, start))
        start = tokens[-1][1].stop
    words = regroup(sentence.words, tokens)
    for position, word in enumerate(words[1:], 1):
        if word.form.lower() in ("n't", "n’t"):
            verb = words[position - 1]
            words[position - 1] = verb._replace(form=verb.form + word.form[0])
            words[position] = word._replace(form=word.form[1:])
    return words


def with_placeholders(words: Sequence[Word], random: Random) -> list[Word]:
    """Put format fields in the place of a few names and numbers."""
    return [
        word._replace(form=random.choice(_PLACEHOLDERS[word.tag]))
        if word.tag in _PLACEHOLDERS and random.random() < _PLACEHOLDER_SHARE
        else word
        for word in words
    ]


def lowercased(words: Sequence[Word]) -> list[Word]:
    return [word._replace(form=word.form.lower()) for word in words]


def _token_at(sentence: Sentence, start: int) -> tuple[str, range]:
    words, _, glued, multiword = sentence
    if start in multiword and not {"'", "’"} & set(multiword[start][0]):
        return multiword[start]
    last = start
    while last + 2 < len(words) and words[last + 1].form == "-" and glued[last] and glued[last + 1]:
        last += 2
    return "".join(word.form for word in words[start : last + 1]), range(start, last + 1)
