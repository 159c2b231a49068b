"""Tuples: the finest monotone segmentation of a pair that no link crosses (Mariño et al. 2006).

An unlinked source word outside any other tuple is one of its own, with no target. An unlinked
target word joins the next linked tuple, or the pair's last.
"""

from collections.abc import Iterator

import numpy as np

from preorder.core.compiled import hot, inline
from preorder.core.hashing import mix
from preorder.core.links import SOURCE, TARGET
from preorder.core.ragged import Ragged
from preorder.core.text import Text
from preorder.phrases.aligned import AlignedCorpus

# Starts and stops are indices into the corpus's values.
TUPLE = np.dtype(
    [
        ("key", "i8"),
        *((f"{side}_{end}", "i4") for side in ("source", "target") for end in ("start", "stop")),
    ]
)


@inline
def tuple_stops(
    links: np.ndarray, starts: tuple[int, int], lengths: tuple[int, int]
) -> tuple[int, int]:
    """Where the tuple that follows `starts` stops, in the source and in the target."""
    source_stop, target_stop, grown = starts[SOURCE] + 1, starts[TARGET], True
    while grown:
        grown = False
        for link in range(len(links)):
            source, target = links[link, SOURCE], links[link, TARGET]
            if (source < source_stop) != (target < target_stop):
                source_stop, target_stop = (
                    max(source_stop, source + 1),
                    max(target_stop, target + 1),
                )
                grown = True
    return source_stop, lengths[TARGET] if source_stop == lengths[SOURCE] else target_stop


@inline
def tuple_key(source: np.ndarray, target: np.ndarray) -> int:
    """A number of 0 or more that stands for a tuple's words."""
    key = mix(0, len(source))
    for word in source:
        key = mix(key, word)
    for word in target:
        key = mix(key, word)
    return key & 0x7FFFFFFFFFFFFFFF


def find_tuples(corpus: AlignedCorpus) -> Ragged:
    """A row of `TUPLE` records for each pair."""
    found = Ragged(np.empty(len(corpus.source.values), TUPLE), np.zeros_like(corpus.source.offsets))
    _segment(corpus, found)
    return found.with_values(found.values[: found.offsets[-1]])


def spell_tuples(tuples: np.ndarray, source: Text, target: Text) -> Iterator[str]:
    """Names such as `institución_europea#european_institution`."""
    for _, source_start, source_stop, target_start, target_stop in tuples.tolist():
        sources = source.vocabulary.decode(
            source.sentences.values[source_start:source_stop].tolist()
        )
        targets = target.vocabulary.decode(
            target.sentences.values[target_start:target_stop].tolist()
        )
        yield f"{'_'.join(sources)}#{'_'.join(targets)}"


@hot
def _segment(corpus: AlignedCorpus, found: Ragged) -> None:
    source, target, links = corpus
    count = 0
    for row in range(len(source.offsets) - 1):
        source_offset, target_offset = source.offsets[row], target.offsets[row]
        lengths = source.offsets[row + 1] - source_offset, target.offsets[row + 1] - target_offset
        its_links, starts = links.values[links.offsets[row] : links.offsets[row + 1]], (0, 0)
        while starts[SOURCE] < lengths[SOURCE]:
            stops, unit = tuple_stops(its_links, starts, lengths), found.values[count]
            unit.source_start = source_offset + starts[SOURCE]
            unit.source_stop = source_offset + stops[SOURCE]
            unit.target_start = target_offset + starts[TARGET]
            unit.target_stop = target_offset + stops[TARGET]
            unit.key = tuple_key(
                source.values[unit.source_start : unit.source_stop],
                target.values[unit.target_start : unit.target_stop],
            )
            starts, count = stops, count + 1
        found.offsets[row + 1] = count
