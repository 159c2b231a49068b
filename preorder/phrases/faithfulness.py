"""Which phrase pairs may be offered: none that changes a number, or loses a word that matters."""

from collections.abc import Mapping, Sequence
from typing import NamedTuple

import numpy as np
import regex

from preorder.core.compiled import hot, inline
from preorder.core.key_table import empty_table, find_slot
from preorder.core.text import Vocabulary
from preorder.corpus.languages import Languages, base_language
from preorder.messages import numbers
from preorder.messages.atoms import as_atom
from preorder.messages.masks import is_mask
from preorder.messages.numbers import Quantity
from preorder.phrases.codebook import Spans, first_appearances, number_distinct

NONE = -1

# `number` stands for the values of a word's digits, alike in both languages. A target word with
# an `origin` is syntax, and is offered only for that source word.
WORD = np.dtype(
    [
        ("number", "i4"),
        ("origin", "i4"),
        ("has_letters", "?"),
        ("may_add", "?"),  # a number to its phrase's: true of words and years, and not of `68`
        ("scales", "?"),  # such as `million`
        ("is_essential", "?"),  # in the source: it must have an equivalent in the target
        ("negates", "?"),
        ("spare", "3u1"),  # in place of padding, whose bytes NumPy leaves undefined
    ],
    align=True,
)
DROP, KEEP, ASK = range(3)  # the last is for `Faithfulness.same_quantities` to settle
FIRM_COUNT = 3  # how often the corpus must show that a word or phrase brings a number with it
_NO_SOURCE_WORD = -2
_LETTER = regex.compile(r"[\p{L}\p{Sc}%％]")  # a unit's sign is as good as its name
_SIGNS = {"-": "-", "−": "-", ".": "."}  # as in -5 and .5
_YEAR = regex.compile(r"[12]\d{3}")
_SYNTAX_HINT = regex.compile(r"[_&]|[\\/.]\w\w")


class Rules(NamedTuple):
    source: np.ndarray  # a WORD for each id
    target: np.ndarray
    brought: np.ndarray  # a `core.key_table` of `pair_key`: source words and numbers they may add

    def to_arrays(self) -> dict[str, np.ndarray]:
        """Few words differ, so each has the number of its row."""
        words = np.concatenate([self.source, self.target])
        rows = number_distinct(Spans.of_matrix(words.view(np.int32).reshape(len(words), -1)))
        kinds, rows = words[first_appearances(rows)], rows.astype(np.min_scalar_type(rows.max()))
        return {"word_kinds": kinds.view(np.int32), "word_rows": rows, "brought": self.brought}

    @staticmethod
    def from_arrays(arrays: Mapping[str, np.ndarray], source_words: int) -> Rules:
        words = arrays["word_kinds"].reshape(-1, WORD.itemsize // 4)[arrays["word_rows"]]
        words = words.ravel().view(WORD)
        return Rules(words[:source_words], words[source_words:], arrays["brought"].copy())


@inline
def pair_key(source: int, target: int) -> int:
    return np.int64(source) << 32 | target  # type: ignore[return-value]


@inline
def has_pair(table: np.ndarray, source: int, target: int) -> bool:
    key = pair_key(source, target)
    return table[find_slot(table, key)] == key


class Faithfulness:
    """At first it knows only numbers and syntax. `phrases.essential_words` adds to its rules."""

    def __init__(
        self,
        source: Vocabulary,
        target: Vocabulary,
        languages: Languages,
        rules: Rules | None = None,
    ) -> None:
        self.vocabularies = source, target
        self.languages = Languages(*map(base_language, languages))
        self.rules = rules or self._first_rules()

    def _first_rules(self) -> Rules:
        source, target = self.vocabularies
        known: dict[tuple[str, ...], int] = {}
        sides = zip(self.vocabularies, self.languages, strict=True)
        source_words, target_words = (
            _describe(each.words, language, known) for each, language in sides
        )
        for place, word in enumerate(target.words):
            if _SYNTAX_HINT.search(word) and _is_syntax(word):
                target_words["origin"][place] = source.ids.get(word, _NO_SOURCE_WORD)
        return Rules(source_words, target_words, empty_table(0))

    def allows(self, sources: Spans, targets: Spans, attested: np.ndarray) -> np.ndarray:
        """An `attested` pair may add a number to its source's, as `3 月` does to `March`."""
        verdicts = np.empty(len(attested), np.uint8)
        _judge(self.rules, sources, targets, attested, verdicts)
        for row in np.flatnonzero(verdicts == ASK).tolist():
            source, target = (
                side.values[side.starts[row] :][: side.lengths[row]] for side in (sources, targets)
            )
            verdicts[row] = self.same_quantities(source, target, attested[row])
        return verdicts == KEEP

    def same_quantities(self, sources: np.ndarray, targets: np.ndarray, attested: bool) -> bool:
        """A scale word that starts a phrase multiplies whatever number comes before it."""
        source = self.vocabularies[0].decode(sources.tolist())
        target = self.vocabularies[1].decode(targets.tolist())
        before, first = _quantities(source, self.languages.source)
        after, its_first = _quantities(target, self.languages.target)
        if first and after and (not its_first or first.total != its_first.total):
            return False
        if its_first and its_first.scale and its_first.scale.is_sure and not first:
            return False
        spare = [each.total for each in after if each.digits]
        for each in before:
            if each.total in spare:
                spare.remove(each.total)
            elif each.digits:
                return False
        return not spare or (attested and any(map(_LETTER.search, source)))


def _quantities(words: list[str], language: str) -> tuple[list[Quantity], Quantity | None]:
    """All of them, and the first if the words start with its scale word."""
    found = list(numbers.quantities(words, language))
    return found, found[0] if words and words[0].lower() in numbers.scale_words(language) else None


def _describe(words: Sequence[str], language: str, known: dict[tuple[str, ...], int]) -> np.ndarray:
    scales, described = numbers.scale_words(language), np.zeros(len(words), WORD)
    described["number"] = described["origin"] = NONE
    described["has_letters"] = [word.isalpha() or _has_letters(word) for word in words]
    described["scales"] = [word.lower().rstrip(".") in scales for word in words]
    described["may_add"] = described["has_letters"]
    for place, word in enumerate(words):
        if not word.isalpha() and (values := tuple(numbers.values(word))):
            sign = _SIGNS.get(word[0], "")
            described["number"][place] = known.setdefault((sign, *values), len(known))
            described["may_add"][place] = bool(_YEAR.fullmatch(word))
    return described


def _has_letters(word: str) -> bool:
    return bool(_LETTER.search(word)) and not is_mask(word)


def _is_syntax(word: str) -> bool:
    """An accelerator's mark or an atom, which older tables have as words."""
    return word[-1] == "&" or word[0] in "_&" or as_atom(word) is not None


@hot
def _judge(
    rules: Rules, sources: Spans, targets: Spans, attested: np.ndarray, verdicts: np.ndarray
) -> None:
    for row in range(len(verdicts)):
        source = sources.values[sources.starts[row] : sources.starts[row] + sources.lengths[row]]
        target = targets.values[targets.starts[row] : targets.starts[row] + targets.lengths[row]]
        verdicts[row] = verdict(rules, source, target, attested[row])


@inline
def verdict(rules: Rules, source: np.ndarray, target: np.ndarray, attested: bool) -> int:
    """Essential words are left to the supports of `phrases.essential_words`."""
    found = _numbers_verdict(rules, source, target, attested)
    return found if found != DROP and _keeps_words(rules, source, target) else DROP


@inline
def _numbers_verdict(rules: Rules, source: np.ndarray, target: np.ndarray, attested: bool) -> int:
    scales = may_add = is_wrong = has_number = False
    for word in source:
        own = rules.source[word]
        scales |= own.scales
        may_add |= own.may_add
        if own.number != NONE:
            has_number = True
            before = _count(rules.source, source, own.number)
            is_wrong |= before > _count(rules.target, target, own.number)
    for word in target:
        own = rules.target[word]
        scales |= own.scales
        if own.number != NONE:
            has_number = True
            after = _count(rules.target, target, own.number)
            if after > _count(rules.source, source, own.number):
                is_wrong |= not (may_add and (attested or _is_brought(rules, source, word)))
    if scales and not has_number:  # then only one that starts a phrase has a number to multiply
        scales = rules.source[source[0]].scales
        scales |= len(target) > 0 and rules.target[target[0]].scales
    return ASK if scales else DROP if is_wrong else KEEP


@inline
def _count(described: np.ndarray, phrase: np.ndarray, number: int) -> int:
    count = 0
    for word in phrase:
        count += described[word].number == number
    return count


@inline
def _is_brought(rules: Rules, source: np.ndarray, target_word: int) -> bool:
    found = False
    for word in source:
        found = found or has_pair(rules.brought, word, target_word)
    return found


@inline
def _keeps_words(rules: Rules, source: np.ndarray, target: np.ndarray) -> bool:
    is_negated = False
    for word in target:
        is_negated |= rules.target[word].negates
        origin = rules.target[word].origin
        if origin != NONE:
            for own in source:
                origin = NONE if own == origin else origin
            if origin != NONE:
                return False
    negates = False
    for word in source:
        negates |= rules.source[word].negates
    return is_negated or not negates
