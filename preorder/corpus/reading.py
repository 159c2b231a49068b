"""Finding a local corpus's files and reading its lines. Light enough for the Snakefile."""

import glob
import os
from collections import Counter
from collections.abc import Iterator
from importlib import import_module
from itertools import chain, starmap, zip_longest
from pathlib import Path

from preorder.core.errors import PreorderError
from preorder.core.files import open_bytes, read_lines
from preorder.corpus.formats.approved import Approved
from preorder.corpus.formats.opening import format_suffix, uncompressed, visible_files
from preorder.corpus.formats.registry import FORMATS, GETTEXT, Format, file_format
from preorder.corpus.languages import Languages, Side, best_match
from preorder.corpus.settings import Corpus


def is_local(corpus: Corpus) -> bool:
    return bool(corpus.path) and not corpus.url


def fetched(corpus: Corpus, folder: Path | str) -> Corpus:
    """The local form of a `url` or `wheels` corpus that `fetch-corpus` has put in `folder`."""
    path = str(Path(folder, corpus.path or ""))
    return corpus.model_copy(update={"path": path, "url": None, "sha256": None, "wheels": []})


def corpus_format(corpus: Corpus, languages: Languages) -> Format | None:
    """None for a stem: each side is then a file of its own, which reads alike in any pair."""
    return _format_at(_locate(corpus, languages))


def side_files(corpus: Corpus, languages: Languages, side: Side) -> list[Path]:
    """The files that `read_side` reads."""
    path = _locate(corpus, languages)
    if not _format_at(path):
        file = _stem_file(path, languages.of(side))
        # Only the other side tells whether blank lines at the end belong to pairs.
        return [_stem_file(path, code) for code in languages] if _ends_blank(file) else [file]
    if path.is_dir():
        return import_module(GETTEXT.module).catalogs_in(path, languages)
    return [path]


def read_side(corpus: Corpus, languages: Languages, side: Side) -> Iterator[str]:
    """Yield a line for each pair."""
    path = _locate(corpus, languages)
    if not _format_at(path) and not _ends_blank(file := _stem_file(path, languages.of(side))):
        return read_lines(file, corpus.encoding)
    return (pair[side == "target"] for pair in read_pairs(corpus, languages))


def read_pairs(corpus: Corpus, languages: Languages) -> Iterator[tuple[str, str]]:
    path = _locate(corpus, languages)
    if its_format := _format_at(path):
        return its_format.read(path, languages, corpus.encoding, corpus.columns)
    source, target = (_stem_file(path, language) for language in languages)
    return _read_together(source, target, corpus.encoding)


def read_approved(corpus: Corpus, languages: Languages) -> Iterator[Approved]:
    """Whole messages, with their line breaks, contexts and plural forms."""
    path = _locate(corpus, languages)
    if its_format := _format_at(path):
        return its_format.approved(path, languages, corpus.encoding, corpus.columns)
    return starmap(Approved, read_pairs(corpus, languages))


def read_columns(corpus: Corpus, languages: Languages) -> list[list[str]]:
    """A dev or test set: its source lines, then each set of references."""
    pairs = list(read_pairs(corpus, languages))
    if not any(source.strip() for source, _ in pairs):
        raise PreorderError(f"{corpus.path} holds no sentences")
    columns = [list(column) for column in zip(*pairs, strict=True)]
    for reference in corpus.references:
        lines = list(read_lines(Path(reference).expanduser(), corpus.encoding))
        if len(lines) < len(pairs) or "".join(lines[len(pairs) :]).strip():
            raise _unequal(corpus.path, len(pairs), reference, len(lines))
        columns.append(lines[: len(pairs)])
    return columns


def _read_together(source: Path, target: Path, encoding: str) -> Iterator[tuple[str, str]]:
    """Blank lines that one side has beyond the other's end do not count."""
    pairs = zip_longest(read_lines(source, encoding), read_lines(target, encoding))
    for shorter, pair in enumerate(pairs):
        if None in pair:
            is_target_longer = pair[0] is None
            has_text = Counter(
                bool(rest[is_target_longer].strip()) for rest in chain([pair], pairs)
            )
            longer_file = target if is_target_longer else source
            if has_text[True]:
                longer = shorter + has_text.total()
                counts = (shorter, longer) if is_target_longer else (longer, shorter)
                raise _unequal(source, counts[0], target, counts[1])
            if not _ends_blank(longer_file):
                raise PreorderError(
                    f"{longer_file} ends with {has_text.total():,} blank line(s) that the other "
                    "side lacks: remove them"
                )
            return
        yield pair


def _ends_blank(file: Path) -> bool:
    """Whether the last line is blank. A compressed file's is too costly to reach."""
    if uncompressed(file) != file or not file.is_file() or not os.access(file, os.R_OK):
        return False
    with file.open("rb") as stream:
        stream.seek(max(0, file.stat().st_size - 256))
        end = stream.read().replace(b"\0", b"")  # as in UTF-16
    _, line_feed, last_line = end.removesuffix(b"\n").rpartition(b"\n")
    return bool(line_feed) and not last_line.strip()


def _unequal(first: object, first_count: int, second: object, second_count: int) -> PreorderError:
    return PreorderError(
        f"{first} has {first_count:,} lines and {second} has {second_count:,}: "
        "each line must translate the same line of the other"
    )


def _format_at(path: Path) -> Format | None:
    """A name such as `train.txt` that no file has is a stem."""
    return GETTEXT if path.is_dir() else file_format(path) if path.exists() else None


def _locate(corpus: Corpus, languages: Languages) -> Path:
    """A stem, a file or a folder of catalogs. Any other folder stands for the one corpus in it."""
    if not is_local(corpus):
        raise PreorderError("this step reads local corpora: give a `path`")
    path = Path(str(corpus.path)).expanduser()
    if not path.is_dir():
        if file_format(path) and not path.exists() and not _beside(path):
            raise PreorderError(f"{path} does not exist: check the corpus's path")
        return path
    files = visible_files(path)
    if any(file_format(file) is GETTEXT for file in files):
        return path
    inside = {file for file in files if file_format(file) and not _may_be_notes(file)} | {
        uncompressed(file).with_suffix("")
        for file in files
        if best_match(languages.source, [format_suffix(file)[1:]], path)
    }
    inside = inside or {file for file in files if _may_be_notes(file) and _may_be_table(file)}
    if len(inside) != 1:
        names = ", ".join(sorted(str(found.relative_to(path)) for found in inside)) or "none"
        raise PreorderError(
            f"{path} is a folder, so `path` must name one corpus in it. "
            f"Those with {languages.source} text: {names}"
        )
    return inside.pop()


def _may_be_notes(file: Path) -> bool:
    """Archives bring such files along with their corpus: `README.txt`, `metadata.csv`."""
    return format_suffix(file) in (".txt", ".tab", ".csv", ".xlsx")


def _may_be_table(file: Path) -> bool:
    with open_bytes(file) as stream:
        return format_suffix(file) != ".txt" or b"\t" in stream.readline(1 << 16)


def _beside(stem: Path) -> list[Path]:
    return sorted(stem.parent.glob(f"{glob.escape(stem.name)}.*"))


def _stem_file(stem: Path, language: str) -> Path:
    beside = _beside(stem)
    codes = {file: uncompressed(file).name[len(stem.name) + 1 :] for file in beside}
    code = best_match(language, codes.values(), stem)
    files = [file for file in beside if codes[file] == code]
    if len(files) > 1:
        raise PreorderError(f"{' and '.join(map(str, files))} both exist: keep only one")
    if files:
        return files[0]
    if stem.is_file():
        suffixes = ", ".join(suffix for each in FORMATS for suffix in each.suffixes)
        raise PreorderError(
            f"{stem} has none of the endings {suffixes}. For a file in each language, give "
            f"their common stem, such as {uncompressed(stem).with_suffix('')}"
        )
    raise PreorderError(
        f"{stem}.{language} does not exist, compressed or not: check the corpus's path and the "
        "pair's languages"
    )
