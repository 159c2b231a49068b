"""Learning affixes from the pairs of known words that share a stem and a translation."""

from collections import Counter, defaultdict
from collections.abc import Mapping
from itertools import permutations
from typing import NamedTuple

from preorder.core.text import Vocabulary
from preorder.unknown.affixes import LONG_STEM, LONGEST_AFFIX, SHORTEST_STEM, Edge, Mark
from preorder.unknown.meaning import Meaning
from preorder.unknown.readings import DIRECT, Reading

_FUNCTION_SHARE, _FUNCTION_COUNT = 0.01, 20  # of the source words, that a function word goes with
_SENSE_SHARE = 0.2  # of a word's translations
_SENSE_LETTERS = 4
_LARGEST_FAMILY = 30  # of words with one stem and sense
_LEAST_PAIRS, _PRIOR_PAIRS, _LEAST_SHARE = 3, 4, 0.08  # of a swap
_FREE_SHARE = 0.2  # of an affix's swap with none, for it to be one in its own right
_MOST_SWAPS = 16  # of an affix
_NEGATED_SHARE = 0.25  # of a swap's pairs, from which it is taken to negate
_MARK_SHARE, _MARK_WORDS, _MOST_MARKS = 0.04, 3, 6
_MARK_ODDS = 2.0  # with the affix against without

_Place = tuple[int, bool]  # a target word, and whether it follows the head of a translation


class Profile(NamedTuple):
    """Of a known word's translations."""

    senses: frozenset[str]
    around: dict[_Place, float]  # the share that has each other word
    is_negative: bool


_ByAffix = Mapping[str, Mapping[str, Profile]]  # and then by stem


def sense_of(word: str) -> str:
    """What the forms of a target word have in common."""
    return word.lower()[:_SENSE_LETTERS]


def profiles_of(
    readings: Mapping[str, list[Reading]], target: Vocabulary, meaning: Meaning
) -> dict[str, Profile]:
    """Of those with a content word, by their lower case. Of several forms, the first counts."""
    spread = Counter(x for own in readings.values() for x in {x for y in own for x in y.words})
    common = max(_FUNCTION_SHARE * len(readings), _FUNCTION_COUNT)
    profiles: dict[str, Profile] = {}
    for word, own in readings.items():
        total, shares = sum(each.scores[DIRECT] for each in own), defaultdict[int, float](float)
        for each in own:
            for part in each.words:
                shares[part] += each.scores[DIRECT] / total
        usual = [part for part, share in shares.items() if share >= _SENSE_SHARE]
        content = [part for part in usual if spread[part] < common]
        if not content or word.lower() in profiles:
            continue
        *_, head = max((shares[part], -spread[part], part) for part in content)
        around = defaultdict[_Place, float](float)
        for each in (each for each in own if head in each.words):
            middle = each.words.index(head)
            for place, part in enumerate(each.words):
                if place != middle:
                    around[part, place > middle] += each.scores[DIRECT] / total / shares[head]
        senses = frozenset(sense_of(target.words[part]) for part in content)
        profiles[word.lower()] = Profile(senses, around, meaning.negates(usual))
    return profiles


def learn_edge(profiles: Mapping[str, Profile], meaning: Meaning, at_end: bool) -> Edge:
    words, agreeing = _pairs(profiles, at_end)
    swaps = defaultdict[str, dict[str, float]](dict)
    partners = defaultdict[str, list[tuple[str, str]]](list)  # other affixes, each with a stem
    found, expected = [1.0] * (LONG_STEM + 1), [1.0] * (LONG_STEM + 1)
    inner = slice(1) if at_end else slice(-1, None)  # an affix's letter next to the stem
    for (own, other), stems in sorted(agreeing.items(), key=lambda each: all(each[0])):
        # As a swap, `-h` with `-hum` is more than nothing with `-um` only if both are affixes.
        are_free = all(swaps.get(each, {}).get("", 0) >= _FREE_SHARE for each in (own, other))
        if len(stems) < _LEAST_PAIRS or (own[inner] == other[inner] and not are_free):
            continue
        tried = words[own].keys() & words[other].keys()
        share = len(stems) / (len(tried) + _PRIOR_PAIRS)
        flips = sum(words[own][x].is_negative != words[other][x].is_negative for x in stems)
        if share < _LEAST_SHARE or flips >= _NEGATED_SHARE * len(stems):
            continue
        swaps[own][other] = round(share, 4)
        partners[own] += ((other, stem) for stem in sorted(stems))
        for size, count in Counter(min(len(stem), LONG_STEM) for stem in tried).items():
            expected[size] += share * count
        for stem in stems:
            found[min(len(stem), LONG_STEM)] += 1
    marks = {own: _marks(words, own, pairs, meaning) for own, pairs in partners.items() if own}
    return Edge(
        {own: dict(Counter(swaps[own]).most_common(_MOST_SWAPS)) for own in sorted(swaps)},
        {own: marks[own] for own in sorted(marks) if marks[own]},
        [round(a / b, 4) for a, b in zip(found, expected, strict=True)],
    )


def _pairs(
    profiles: Mapping[str, Profile], at_end: bool
) -> tuple[_ByAffix, dict[tuple[str, str], set[str]]]:
    """Every way to cut the words, and for two affixes the stems with which they agree in sense."""
    words, families = defaultdict[str, dict[str, Profile]](dict), defaultdict(list)
    for word, profile in profiles.items():
        for size in range(min(LONGEST_AFFIX, len(word) - SHORTEST_STEM) + 1):
            cut = len(word) - size if at_end else size
            stem, affix = (word[:cut], word[cut:]) if at_end else (word[cut:], word[:cut])
            words[affix][stem] = profile
            for sense in sorted(profile.senses):
                families[stem, sense].append(affix)
    agreeing, inner = defaultdict(set), slice(2) if at_end else slice(-2, None)
    for (stem, _), affixes in families.items():
        for own, other in permutations(affixes[:_LARGEST_FAMILY], 2):
            if own[inner] != other[inner]:
                agreeing[own, other].add(stem)
    return words, agreeing


def _marks(words: _ByAffix, own: str, pairs: list[tuple[str, str]], meaning: Meaning) -> list[Mark]:
    """The words that stand by a stem's translation far more often with this affix than without."""
    by_stem = Counter(stem for _, stem in pairs)
    having, lacking = defaultdict[_Place, list[float]](list), defaultdict[_Place, float](float)
    for stem in by_stem:
        for place, share in words[own][stem].around.items():
            having[place].append(share)
    for other, stem in pairs:
        for place, share in words[other][stem].around.items():
            lacking[place] += share / by_stem[stem]
    marks = (
        Mark(*place, round(sum(shares) / len(by_stem), 4))
        for place, shares in having.items()
        if sum(shares) >= max(_MARK_SHARE * len(by_stem), _MARK_ODDS * lacking[place])
        and len(shares) >= _MARK_WORDS
        and not (meaning.negates(place[:1]) or meaning.is_number(place[:1]))
    )
    return sorted(marks, key=lambda each: -each.share)[:_MOST_MARKS]
