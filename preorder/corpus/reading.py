"""Finding a local corpus's files and reading its lines. Light enough for the Snakefile."""

import glob
from collections.abc import Iterator
from importlib import import_module
from itertools import zip_longest
from pathlib import Path

from preorder.core.errors import PreorderError
from preorder.core.files import read_lines
from preorder.corpus.formats.opening import format_suffix, uncompressed, visible_files
from preorder.corpus.formats.registry import GETTEXT, Format, file_format
from preorder.corpus.languages import Languages, Side, best_match
from preorder.corpus.settings import Corpus


def is_local(corpus: Corpus) -> bool:
    return bool(corpus.path) and not corpus.url


def fetched(corpus: Corpus, folder: Path | str) -> Corpus:
    """The local form of a `url` or `wheels` corpus that `fetch-corpus` has put in `folder`."""
    path = str(Path(folder, corpus.path or ""))
    return Corpus(path=path, encoding=corpus.encoding, references=corpus.references)


def corpus_format(corpus: Corpus, languages: Languages) -> Format | None:
    """None for a stem: each side is then a file of its own, which reads alike in any pair."""
    return _format_at(_locate(corpus, languages))


def side_files(corpus: Corpus, languages: Languages, side: Side) -> list[Path]:
    """The files that `read_side` reads."""
    path = _locate(corpus, languages)
    if not _format_at(path):
        return [_stem_file(path, languages.of(side))]
    if path.is_dir():
        catalogs_in = import_module(GETTEXT.module).catalogs_in
        return [file for language in languages for file in catalogs_in(path, language)]
    return [path]


def read_side(corpus: Corpus, languages: Languages, side: Side) -> Iterator[str]:
    """Yield a line for each pair."""
    path = _locate(corpus, languages)
    if not _format_at(path):
        return read_lines(_stem_file(path, languages.of(side)), corpus.encoding)
    return (pair[side == "target"] for pair in read_pairs(corpus, languages))


def read_pairs(corpus: Corpus, languages: Languages) -> Iterator[tuple[str, str]]:
    path = _locate(corpus, languages)
    if its_format := _format_at(path):
        return its_format.read(path, languages, corpus.encoding)
    source, target = (_stem_file(path, language) for language in languages)
    return _read_together(source, target, corpus.encoding)


def read_columns(corpus: Corpus, languages: Languages) -> list[list[str]]:
    """A dev or test set: its source lines, then each set of references."""
    pairs = list(read_pairs(corpus, languages))
    if not any(source.strip() for source, _ in pairs):
        raise PreorderError(f"{corpus.path} holds no sentences")
    columns = [list(column) for column in zip(*pairs, strict=True)]
    for reference in corpus.references:
        columns.append(list(read_lines(Path(reference).expanduser(), corpus.encoding)))
        if len(columns[-1]) != len(pairs):
            raise _unequal(corpus.path, len(pairs), reference, len(columns[-1]))
    return columns


def _read_together(source: Path, target: Path, encoding: str) -> Iterator[tuple[str, str]]:
    pairs = zip_longest(read_lines(source, encoding), read_lines(target, encoding))
    for shorter, pair in enumerate(pairs):
        if None in pair:
            longer = shorter + 1 + sum(1 for _ in pairs)
            counts = (shorter, longer) if pair[0] is None else (longer, shorter)
            raise _unequal(source, counts[0], target, counts[1])
        yield pair


def _unequal(first: object, first_count: int, second: object, second_count: int) -> PreorderError:
    return PreorderError(
        f"{first} has {first_count:,} lines and {second} has {second_count:,}: "
        "each line must translate the same line of the other"
    )


def _format_at(path: Path) -> Format | None:
    return GETTEXT if path.is_dir() else file_format(path)


def _locate(corpus: Corpus, languages: Languages) -> Path:
    """A stem, a file or a folder of catalogs. Any other folder stands for the one corpus in it."""
    if not is_local(corpus):
        raise PreorderError("this step reads local corpora: give a `path`")
    path = Path(str(corpus.path)).expanduser()
    if not path.is_dir():
        if file_format(path) and not path.exists():
            raise PreorderError(f"{path} does not exist: check the corpus's path")
        return path
    files = visible_files(path)
    if any(file_format(file) is GETTEXT for file in files):
        return path
    inside = {file for file in files if file_format(file)} | {
        uncompressed(file).with_suffix("")
        for file in files
        if best_match(languages.source, [format_suffix(file)[1:]], path)
    }
    if len(inside) != 1:
        names = ", ".join(sorted(str(found.relative_to(path)) for found in inside)) or "none"
        raise PreorderError(
            f"{path} is a folder, so `path` must name one corpus in it. "
            f"Those with {languages.source} text: {names}"
        )
    return inside.pop()


def _stem_file(stem: Path, language: str) -> Path:
    beside = sorted(stem.parent.glob(f"{glob.escape(stem.name)}.*"))
    codes = {file: uncompressed(file).name[len(stem.name) + 1 :] for file in beside}
    code = best_match(language, codes.values(), stem)
    files = [file for file in beside if codes[file] == code]
    if len(files) > 1:
        raise PreorderError(f"{' and '.join(map(str, files))} both exist: keep only one")
    if files:
        return files[0]
    if stem.is_file():
        raise PreorderError(
            f"{stem} is not a .tsv, .tmx, .po or .mo file. For a file in each language, give "
            f"their common stem, such as {uncompressed(stem).with_suffix('')}"
        )
    raise PreorderError(
        f"{stem}.{language} does not exist, compressed or not: check the corpus's path and the "
        "pair's languages"
    )
