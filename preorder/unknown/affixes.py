"""From an unknown word to the known ones that differ from it in a prefix, a suffix or both."""

from collections.abc import Container, Iterator
from itertools import product
from typing import NamedTuple

LONGEST_AFFIX, SHORTEST_STEM, LONG_STEM = 5, 2, 6  # letters
SURE = 0.7  # the share of true relatives whose translations agree, since links have errors
_SUREST_SWAP = 0.95  # of that, so that one swap is better than two
_PREFIX_DOUBT = 2  # a prefix often makes another word, as in `resort`, so its swap must be surer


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
        sizes, swaps = range(min(LONGEST_AFFIX, len(word) - SHORTEST_STEM) + 1), self.suffixes.swaps
        ends = [(own, swaps[own]) for size in sizes if (own := word[len(word) - size :]) in swaps]
        ends.append(("", {"": SURE}))
        found: dict[str, Relative] = {}
        for prefix in self._prefixes(word, sizes, _PREFIX_DOUBT * least):
            rest, needed = word[len(prefix.own) :], least * SURE / prefix.share
            for (own, others), is_capitalized in product(ends, cases):
                if (size := len(rest) - len(own)) < SHORTEST_STEM:
                    continue
                start = prefix.other + rest[:size]
                start = start.capitalize() if is_capitalized else start
                for end, share in others.items():
                    if share < needed:
                        break
                    if (other := start + end) in known and other.lower() != word:
                        weight = self.weight(prefix, suffix := Swap(own, end, share), size)
                        if weight >= (found[other].weight if other in found else least):
                            found[other] = Relative(weight, other, prefix, suffix)
        return sorted(found.values(), reverse=True)

    def weight(self, prefix: Swap, suffix: Swap, stem: int) -> float:
        weight = SURE
        for swap, edge in ((prefix, self.prefixes), (suffix, self.suffixes)):
            if swap != NO_SWAP:
                weight *= min(swap.share * edge.by_stem[min(stem, LONG_STEM)] / SURE, _SUREST_SWAP)
        return weight

    def _prefixes(self, word: str, sizes: range, least: float) -> Iterator[Swap]:
        yield NO_SWAP
        for own in (word[:size] for size in sizes if self.prefixes.swaps):
            for other, share in self.prefixes.swaps.get(own, {}).items():
                if share < least:
                    break
                yield Swap(own, other, share)
