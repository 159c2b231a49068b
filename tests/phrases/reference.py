"""A slow, exact phrase table written straight from the definitions, and helpers to compare with."""

import math
import random
from collections import Counter, defaultdict
from itertools import combinations_with_replacement, product
from typing import NamedTuple

from preorder.core.links import links_from_rows
from preorder.core.text import Text
from preorder.messages.masks import LINK, VALUE, is_mask
from preorder.phrases import lookup
from preorder.phrases.build import Builder
from preorder.phrases.settings import PhraseSettings
from preorder.phrases.spelling import as_table
from tests import kernels

EXACT = {"smoothing": "none", "max_options": None, "lexicon_options": 0}


class Entry(NamedTuple):
    scores: list
    orientations: list
    links: list


def build_index(source, target, links, settings, threads=1, units="phrases", **packing):
    builder = Builder(settings, units, threads)
    return builder.index(builder.pack(source, target, links, **packing))


def build_table(*arguments, **options):
    return as_table(build_index(*arguments, **options))


def build(corpus, threads=1, **settings):
    sources, targets, links = zip(*corpus, strict=True)
    texts = Text.from_tokens(sources), Text.from_tokens(targets)
    return build_table(*texts, links_from_rows(links), PhraseSettings(**EXACT | settings), threads)


def random_corpus(seed, sentences=60):
    """Few words, so that pairs repeat; empty sentences, unlinked words and masks all occur."""
    rng = random.Random(seed)
    corpus = []
    for _ in range(sentences):
        source, target = (
            rng.choices([*words, VALUE, LINK], [9, 9, 5, 3, 1, 1], k=rng.randrange(11))
            for words in (["a", "b", "NULL", "|||"], ["x", "y", "NULL", "&amp;"])
        )
        spread, density = rng.choice([0, 1, 9]), rng.choice([0.3, 0.8, 1.2])
        links = set()
        for _ in range(int(density * min(len(source), len(target)))):
            i = rng.randrange(len(source))
            links.add((i, (i + rng.randint(-spread, spread)) % len(target)))
        corpus.append((source, target, links))
    return corpus


def entries_of(table):
    """Every pair, with probabilities, read through the decoder's accessors and in their order."""
    arrays, entries = table.arrays, {}
    source_ids = {*arrays.nodes["word"].tolist(), *arrays.second_words.tolist()} - {-1}

    def visit(node, source, next_words):
        for option in range(*kernels.option_range(arrays, node)):
            target = tuple(table.target_vocabulary.decode(table.target(option)))
            entries[source, target] = Entry(
                [math.exp(kernels.translation_score(arrays, option, k)) for k in range(4)],
                [math.exp(kernels.orientation_score(arrays, option, k)) for k in range(8)],
                table.links(option),
            )
        for word in next_words:
            if (found := kernels.child(arrays, node, word)) != -1:
                visit(found, (*source, table.source_vocabulary.words[word]), source_ids)

    visit(lookup.ROOT_NODE, (), range(len(table.source_vocabulary)))
    assert len(entries) == len(table)
    return entries


def slow_table(corpus, max_length, reordering):
    seen = defaultdict(list)
    for source, target, links in corpus:
        blocks = list(_blocks(len(source), len(target), links))
        corners = links | {(-1, -1), (len(source), len(target))}
        for s0, s1, t0, t1 in blocks:
            pair = tuple(source[s0 : s1 + 1]), tuple(target[t0 : t1 + 1])
            masks = [sorted(filter(is_mask, side)) for side in pair]
            if max(map(len, pair)) <= max_length and masks[0] == masks[1]:
                inner = frozenset((s - s0, t - t0) for s, t in links if s0 <= s <= s1)
                known = blocks if reordering == "hier-mslr" else []
                around = (s0, s1, len(source), corners, known)
                backward, forward = (
                    _orientation(t0 - 1, 1, *around),
                    _orientation(t1 + 1, -1, *around),
                )
                seen[pair].append((inner, backward, forward))
    source_counts, target_counts = Counter(), Counter()
    for (source, target), occurrences in seen.items():
        source_counts[source] += len(occurrences)
        target_counts[target] += len(occurrences)
    direct = _lexicon(corpus)
    inverse = _lexicon([(target, source, _flip(links)) for source, target, links in corpus])
    table = {}
    for (source, target), occurrences in seen.items():
        inners, backward, forward = zip(*occurrences, strict=True)
        links, direct_weight = _lexical_weight(source, target, inners, direct)
        _, inverse_weight = _lexical_weight(target, source, map(_flip, inners), inverse)
        count = len(occurrences)
        table[source, target] = Entry(
            [
                count / target_counts[target],
                inverse_weight,
                count / source_counts[source],
                direct_weight,
            ],
            _distribution(backward, reordering) + _distribution(forward, reordering),
            sorted(links),
        )
    return table


def _blocks(source_length, target_length, links):
    spans = (combinations_with_replacement(range(n), 2) for n in (source_length, target_length))
    for (s0, s1), (t0, t1) in product(*spans):
        inside = {(s0 <= s <= s1, t0 <= t <= t1) for s, t in links}
        if inside - {(False, False)} == {(True, True)}:
            yield s0, s1, t0, t1


def _orientation(row, step, s0, s1, length, corners, blocks):
    firsts = {first for first, _, _, last_target in blocks if last_target == row}
    lasts = {last for _, last, _, last_target in blocks if last_target == row}
    left, right = (s0 - 1, row) in corners, (s1 + 1, row) in corners
    touches = [(left and not right) or s0 - 1 in lasts, (right and not left) or s1 + 1 in firsts]
    apart = [any(s < s0 - 1 for s in lasts), any(s1 + 1 < s < length - 1 for s in firsts)]
    tests = zip("msrlr", [*touches[::step], *apart[::step], True], strict=True)
    return next(name for name, holds in tests if holds)


def _distribution(orientations, reordering):
    if reordering == "none":
        return [1.0] * 4
    classes = ["m", "s", "l", "r"] if reordering == "hier-mslr" else ["m", "s", "lr", "lr"]
    total = len(orientations) + len(set(classes)) / 2
    return [(sum(seen in names for seen in orientations) + 0.5) / total for names in classes]


def _flip(links):
    return frozenset((t, s) for s, t in links)


def _lexicon(corpus):
    counts = defaultdict(Counter)
    for source, target, links in corpus:
        for s, t in links:
            counts[source[s]][target[t]] += 1
        for s in set(range(len(source))) - {s for s, _ in links}:
            counts[source[s]][None] += 1
        for t in set(range(len(target))) - {t for _, t in links}:
            counts[None][target[t]] += 1
    return lambda word, given: counts[given][word] / counts[given].total()


def _lexical_weight(source, target, link_sets, probability):
    def by_target(links):
        return [sorted(s for s, t in links if t == i) for i in range(len(target))]

    counts = Counter(link_sets)
    usual = max(counts, key=lambda links: (counts[links], by_target(links)))
    weight = 1.0
    for word, linked in zip(target, by_target(usual), strict=True):
        givens = [source[s] for s in linked] or [None]
        weight *= sum(probability(word, given) for given in givens) / len(givens)
    return usual, weight
