"""From an unknown word to the known ones that differ from it in a prefix, a suffix or both."""

from collections.abc import Container, Iterable, Iterator
from typing import NamedTuple

LONGEST_AFFIX, SHORTEST_STEM, LONG_STEM = 5, 2, 6  # letters
SURE = 0.7  # the share of true relatives whose translations agree, since links have errors
_SUREST_SWAP = 0.95  # of that, so that one swap is better than two


class Mark(NamedTuple):
    """A target word that an affix brings, as Arabic's `-هم` does `their`."""

    word: int
    follows: bool  # the stem's translation
    share: float


class Edge(NamedTuple):
    """What was learnt of the prefixes, or of the suffixes."""

    swaps: dict[str, dict[str, float]]
    """For an affix, which may be empty, those that can take its place, the surest first. Each has
    the share of such pairs of known words whose translations agree."""
    marks: dict[str, list[Mark]]  # the commonest first
    by_stem: list[float]  # a factor on those shares for each length of stem, to `LONG_STEM`


class Swap(NamedTuple):
    own: str
    other: str
    share: float


class Relative(NamedTuple):
    weight: float  # about the chance that its translation agrees with the word's
    word: str
    prefix: Swap
    suffix: Swap


NO_SWAP, NO_EDGE = Swap("", "", SURE), Edge({}, {}, [])


class Affixes(NamedTuple):
    prefixes: Edge
    suffixes: Edge

    def relatives(
        self, word: str, known: Container[str], least: float, cases: tuple[bool, ...]
    ) -> list[Relative]:
        """Of a word in lower case, the best first. `cases` say whether they are capitalized.

        Their weights are `least` or more, with the factors of their stems and without.
        """
        sizes = range(min(LONGEST_AFFIX, len(word) - SHORTEST_STEM) + 1)
        ends = _swaps(self.suffixes, (word[len(word) - size :] for size in sizes), least)
        suffixes = sorted(ends, key=lambda each: -each.share)
        found: dict[str, Relative] = {}
        for prefix in _swaps(self.prefixes, (word[:size] for size in sizes), least):
            rest, needed = word[len(prefix.own) :], least * SURE / prefix.share
            for suffix in suffixes:
                if suffix.share < needed:
                    break
                size = len(rest) - len(suffix.own)
                lower = prefix.other + rest[:size] + suffix.other
                for is_capitalized in cases:
                    other = lower.capitalize() if is_capitalized else lower
                    if other in known and size >= SHORTEST_STEM and lower != word:
                        weight = self.weight(prefix, suffix, size)
                        if weight >= (found[other].weight if other in found else least):
                            found[other] = Relative(weight, other, prefix, suffix)
        return sorted(found.values(), reverse=True)

    def weight(self, prefix: Swap, suffix: Swap, stem: int) -> float:
        weight = SURE
        for swap, edge in ((prefix, self.prefixes), (suffix, self.suffixes)):
            if swap != NO_SWAP:
                weight *= min(swap.share * edge.by_stem[min(stem, LONG_STEM)] / SURE, _SUREST_SWAP)
        return weight


def _swaps(edge: Edge, affixes: Iterable[str], least: float) -> Iterator[Swap]:
    yield NO_SWAP
    for own in affixes:
        for other, share in edge.swaps.get(own, {}).items():
            if share < least:
                break
            yield Swap(own, other, share)
