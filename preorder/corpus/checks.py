"""Finding mistakes in a pair's corpora before any work. Light enough for the Snakefile."""

import io
import re
from collections.abc import Callable, Iterator, Sequence
from importlib.util import find_spec
from pathlib import Path

from preorder.core.errors import PreorderError
from preorder.corpus.languages import (
    LANGUAGE_CODE,
    Languages,
    missing_tokenizer,
    tokenizer_choice,
)
from preorder.corpus.reading import corpus_format, is_local, side_files
from preorder.corpus.settings import MIN_DEV_SENTENCES, MIN_PAIRS, Corpus, TextSettings

_PINNED = re.compile(r"[A-Za-z0-9][\w.-]*==[\w.!+]+")


def problems(
    train: Sequence[Corpus], sets: Sequence[Corpus], languages: Languages, settings: TextSettings
) -> list[str]:
    """Config mistakes, each with its fix. `sets` are the dev and test sets. No file is read."""
    found = [
        f"{code!r} is not a language code such as en or pt-BR: set the pair's `source` and `target`"
        for code in languages
        if not LANGUAGE_CODE.fullmatch(code)
    ]
    if found:
        return found
    if not settings.pretokenized:
        found += [
            missing_tokenizer(code)
            for code in languages
            if not all(map(find_spec, tokenizer_choice(code).imports))
        ]
    if any(corpus.holdout or corpus.references for corpus in train):
        found.append("`holdout` and `references` are for dev and test sets: remove them from train")
    for corpus in [*train, *sets]:
        found += _corpus_problems(corpus, languages)
    return list(dict.fromkeys(found))


def dev_size_problems(sentences: int) -> list[str]:
    if sentences >= MIN_DEV_SENTENCES:
        return []
    return [
        f"the dev set has {sentences} sentence{'s' * (sentences != 1)}, too few to tune on: "
        f"{MIN_DEV_SENTENCES} is the least, and steady weights take hundreds"
    ]


def shard_problems(shards: int, pairs: int) -> list[str]:
    if shards == 1 or pairs >= shards * MIN_PAIRS:
        return []
    return [
        f"`shards: {shards}` would leave a shard under {MIN_PAIRS} of the {max(pairs, 0):,} "
        "training pairs: lower it, best to one shard for each million pairs"
    ]


def _corpus_problems(corpus: Corpus, languages: Languages) -> Iterator[str]:
    try:
        io.TextIOWrapper(io.BytesIO(), corpus.encoding)
    except LookupError:
        yield f"{corpus.encoding!r} is not an encoding: use a name such as utf-8, cp1252 or utf-16"
    for requirement in corpus.wheels:
        if not _PINNED.fullmatch(requirement):
            yield f"the wheel {requirement!r} is not pinned: write it as name==version"
    for reference in corpus.references:
        if not Path(reference).expanduser().is_file():
            yield f"{reference} does not exist: `references` lists whole file names"
    if not is_local(corpus):
        return
    missing = [
        message
        for side in ("source", "target")
        for message in _refusal(side_files, corpus, languages, side)
    ]
    yield from missing
    if missing:
        return
    its_format = corpus_format(corpus, languages)
    if corpus.columns and not (its_format and its_format.is_table):
        yield f"{corpus.path} is not a table: remove its `columns`"
    if not its_format:
        source = side_files(corpus, languages, "source")[0]
        if source == side_files(corpus, languages, "target")[-1]:
            yield f"{source} would be both source and target: name a file for each language code"


def _refusal(action: Callable[..., object], *arguments: object) -> list[str]:
    try:
        action(*arguments)
    except PreorderError as error:
        return [str(error)]
    return []
