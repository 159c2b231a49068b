"""Reading Moses's text phrase and reordering tables."""

import math
import re
from array import array
from collections import defaultdict
from collections.abc import Callable, Iterator
from functools import cache
from itertools import count
from pathlib import Path
from typing import NamedTuple

import numpy as np

from preorder.core.errors import LineError, PreorderError
from preorder.core.escaping import unescape
from preorder.core.files import read_lines
from preorder.core.links import links_from_rows
from preorder.core.text import Text
from preorder.phrases.assembly import MAX_PHRASE_LENGTH, Entries, arrange, assemble
from preorder.phrases.codebook import Spans
from preorder.phrases.lookup import LOWEST_SCORE
from preorder.phrases.settings import Reordering
from preorder.phrases.table import PhraseTable

# The column of a model's text table that each of our eight orientation scores comes from.
ORIENTATION_COLUMNS = {"hier-mslr": [0, 1, 2, 3, 4, 5, 6, 7], "wbe-msd": [0, 1, 2, 2, 3, 4, 5, 5]}

_WORD = re.compile(r"[^ \t]+")  # to Moses, other white space is part of a word
_LINK = re.compile(r"([0-9]{1,3})-([0-9]{1,3})")


class _Fault(Exception):
    """What is wrong with the line being read."""


class _LinkSet(NamedTuple):
    links: tuple[tuple[int, int], ...]
    source_words: int  # the fewest that the phrases must have
    target_words: int


class _Pairs(NamedTuple):
    """Phrases are keyed by their words, joined by single spaces."""

    source_ids: dict[str, int]
    target_ids: dict[str, int]
    link_set_ids: dict[_LinkSet, int]
    ids: np.ndarray  # a row of those three for each line
    scores: np.ndarray


def read_moses_tables(
    phrase_table: Path, reordering_table: Path | None, reordering: Reordering
) -> PhraseTable:
    """Read tables in any order of lines. A constant fifth score, the old 2.718, is dropped.

    `reordering` names the kind of `reordering_table`, which is bidirectional and conditioned on
    both phrases. Without that table the result has no reordering model.
    """
    if reordering_table and reordering not in ORIENTATION_COLUMNS:
        kinds = " or ".join(ORIENTATION_COLUMNS)
        raise PreorderError(f"{reordering_table} can be read as {kinds}, but not as {reordering}")
    pairs = _read_pairs(phrase_table)
    if reordering_table:
        orientations = _read_orientations(reordering_table, ORIENTATION_COLUMNS[reordering], pairs)
    else:
        orientations, reordering = np.zeros((len(pairs.ids), 8), np.float32), "none"
    source, target = _unescaped(pairs.source_ids), _unescaped(pairs.target_ids)
    links = links_from_rows(link_set.links for link_set in pairs.link_set_ids)
    links = links.with_values(links.values.view(np.int32).ravel())
    distinct = source.sentences, target.sentences, links
    sources, targets, link_sets = (
        Spans.of_ragged(rows).take(ids) for rows, ids in zip(distinct, pairs.ids.T, strict=True)
    )
    batch = arrange(
        Entries(sources, targets, link_sets, Spans.of_matrix(orientations), pairs.scores)
    )
    return assemble([batch], targets.values, (source.vocabulary, target.vocabulary), reordering)


def _read_pairs(path: Path) -> _Pairs:
    source_ids: dict[str, int] = defaultdict(count().__next__)
    target_ids: dict[str, int] = defaultdict(count().__next__)
    link_set_ids: dict[_LinkSet, int] = defaultdict(count().__next__)
    parse_links = cache(_parse_links)

    def parse(source: str, target: str, scores: list[float], rest: list[str]) -> tuple:
        if len(scores) == 5 and math.isclose(scores[4], math.e, abs_tol=1e-3):
            scores.pop()
        if len(scores) != 4:
            raise _Fault(f"{len(scores)} scores, not 4 (or 5, the last being the constant 2.718)")
        link_set = parse_links(rest[0] if rest else "")
        lengths = source.count(" ") + 1, target.count(" ") + 1
        if max(lengths) > MAX_PHRASE_LENGTH:
            raise _Fault(f"a phrase is longer than the limit of {MAX_PHRASE_LENGTH} words")
        if link_set.source_words > lengths[0] or link_set.target_words > lengths[1]:
            raise _Fault(f"a link lies outside a pair of {lengths[0]} and {lengths[1]} words")
        return (source_ids[source], target_ids[target], link_set_ids[link_set]), scores

    ids, probabilities = array("i"), array("d")
    for line_ids, scores in _parse_lines(path, parse):
        ids.extend(line_ids)
        probabilities.extend(scores)
    if not ids:
        raise PreorderError(f"{path} holds no phrase pairs")
    rows = np.asarray(ids).reshape(-1, 3)
    return _Pairs(source_ids, target_ids, link_set_ids, rows, _logs(probabilities).reshape(-1, 4))


def _read_orientations(path: Path, columns: list[int], pairs: _Pairs) -> np.ndarray:
    """A row for each of the pairs: zeros where the table lacks it."""
    width = columns[-1] + 1

    def parse(source: str, target: str, scores: list[float], _: list[str]) -> tuple:
        if len(scores) != width:
            raise _Fault(f"{len(scores)} scores, but this kind of reordering model has {width}")
        return pairs.source_ids.get(source), pairs.target_ids.get(target), scores

    keys, probabilities = array("q"), array("d")
    for source_id, target_id, scores in _parse_lines(path, parse):
        if source_id is not None and target_id is not None:
            keys.append(source_id << 32 | target_id)
            probabilities.extend(scores)
    wanted = pairs.ids[:, 0].astype(np.int64) << 32 | pairs.ids[:, 1]
    known, lines = np.unique(keys, return_index=True)
    found = np.isin(wanted, known)
    if not found.any():
        raise PreorderError(f"{path} has no entry for any pair of the phrase table")
    orientations = np.zeros((len(wanted), 8), np.float32)
    rows = _logs(probabilities).reshape(-1, width)[lines[np.searchsorted(known, wanted[found])]]
    orientations[found] = rows[:, columns]
    return orientations


def _parse_lines[Parsed](
    path: Path, parse: Callable[[str, str, list[float], list[str]], Parsed]
) -> Iterator[Parsed]:
    """Give `parse` the phrases, probabilities and further fields of each line that isn't blank."""
    for number, line in enumerate(read_lines(path), 1):
        fields = line.split("|||")
        try:
            if len(fields) >= 3:
                source, target = _phrase(fields[0]), _phrase(fields[1])
                yield parse(source, target, _probabilities(fields[2]), fields[3:])
            elif line.strip():
                raise _Fault("expected `source ||| target ||| scores`")
        except _Fault as fault:
            raise LineError(path, number, str(fault)) from None


def _phrase(field: str) -> str:
    phrase = field.strip(" \t")
    if not phrase:
        raise _Fault("a phrase is empty")
    return " ".join(_WORD.findall(phrase)) if "  " in phrase or "\t" in phrase else phrase


def _probabilities(field: str) -> list[float]:
    try:
        numbers = list(map(float, field.split()))
    except ValueError:
        raise _Fault(f"expected scores in the third field, not {field.strip()[:60]!r}") from None
    if not math.isfinite(sum(numbers)) or min(numbers, default=0) < 0:
        raise _Fault("a score is negative or not finite: scores are probabilities, not their logs")
    return numbers


def _parse_links(field: str) -> _LinkSet:
    links = []
    for text in field.split():
        if not (link := _LINK.fullmatch(text)):
            raise _Fault(f"{text[:60]!r} in the fourth field is not a link such as 0-2")
        links.append((int(link[1]), int(link[2])))
    source_words = max((source + 1 for source, _ in links), default=0)
    target_words = max((target + 1 for _, target in links), default=0)
    return _LinkSet(tuple(links), source_words, target_words)


def _logs(probabilities: array) -> np.ndarray:
    return np.log(np.maximum(probabilities, math.exp(LOWEST_SCORE))).astype(np.float32)


def _unescaped(phrases: dict[str, int]) -> Text:
    text = Text.from_tokens(phrase.split(" ") for phrase in phrases)
    return text.respell(map(unescape, text.vocabulary.words))
