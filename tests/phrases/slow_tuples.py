"""Tuples from their definition, and random pairs to find them in."""

import itertools

from preorder.core.links import links_from_rows
from preorder.core.text import Text


def segment(source, target, links):
    """Cut wherever no link crosses, with unlinked target words on the right of the cut."""
    cuts = [(0, 0)]
    for cut in range(1, len(source)):
        before = max((j + 1 for i, j in links if i < cut), default=0)
        if all(j >= before for i, j in links if i >= cut):
            cuts.append((cut, before))
    cuts.append((len(source), len(target)))
    return [
        (tuple(source[i:next_i]), tuple(target[j:next_j]))
        for (i, j), (next_i, next_j) in itertools.pairwise(cuts)
    ]


def name(unit):
    return "#".join(map("_".join, unit))


def random_corpus(random, count):
    """Nearly monotone pairs, with unlinked words on both sides."""
    sources, targets, rows = [], [], []
    for _ in range(count):
        sources.append(random.choice(list("abcd"), random.integers(1, 7)).tolist())
        length = max(1, len(sources[-1]) + random.integers(-1, 2))
        targets.append(random.choice(list("wxyz"), length).tolist())
        near = [(i, i + int(random.integers(-1, 2))) for i in range(len(sources[-1]))]
        rows.append([(i, j) for i, j in near if 0 <= j < length and random.random() < 0.85])
    return Text.from_tokens(sources), Text.from_tokens(targets), links_from_rows(rows)
