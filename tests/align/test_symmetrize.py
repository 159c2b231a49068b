import random
from typing import get_args

import numpy as np
import pytest

from preorder.align import symmetrize as symmetrization
from preorder.align.directions import UNALIGNED, Directions
from preorder.align.external import _by_token
from preorder.align.quality import alignment_quality
from preorder.align.settings import Heuristic
from preorder.align.symmetrize import symmetrize
from preorder.core.errors import PreorderError
from preorder.core.files import read_lines
from preorder.core.links import SOURCE, TARGET, links_from_rows, read_pharaoh
from preorder.core.ragged import Ragged
from preorder.core.text import Text


def with_sets(forward, reverse, heuristic):
    forward = {(i, j) for j, i in enumerate(forward) if i != UNALIGNED}
    reverse = {(i, j) for i, j in enumerate(reverse) if j != UNALIGNED}
    links = forward | reverse if heuristic == "union" else forward & reverse

    def free(link):
        return [all(link[side] != kept[side] for kept in links) for side in (SOURCE, TARGET)]

    size = -1
    while heuristic.startswith("grow") and size < len(links):
        size = len(links)
        for i, j in sorted(forward | reverse):
            if any(free((i, j))) and any(max(abs(i - k), abs(j - m)) == 1 for k, m in links):
                links.add((i, j))
    if "final" in heuristic:
        for link in sorted(forward) + sorted(reverse):
            if (all if heuristic.endswith("and") else any)(free(link)):
                links.add(link)
    return links


@pytest.mark.parametrize("heuristic", get_args(Heuristic))
def test_equals_the_definition(heuristic, monkeypatch):
    monkeypatch.setattr(symmetrization, "_PAIRS_PER_CHUNK", 7)
    rng = random.Random(0)
    shapes = [(rng.randrange(8), rng.randrange(8)) for _ in range(300)] + [(250, 250)]
    shapes += [(0, 0)] * 14
    forward = [[rng.randrange(UNALIGNED, n) for _ in range(m)] for n, m in shapes]
    reverse = [[rng.randrange(UNALIGNED, m) for _ in range(n)] for n, m in shapes]
    directions = Directions(*(Ragged.from_rows(rows, np.int16) for rows in (forward, reverse)))
    expected = [with_sets(*pair, heuristic) for pair in zip(forward, reverse, strict=True)]
    found = symmetrize(directions, heuristic, threads=2)
    assert found.to_lists() == links_from_rows(expected).to_lists()


def test_equals_atools(oracle):
    source, target = (
        Text.from_tokens(map(str.split, read_lines(oracle / name))).sentences
        for name in ("train.en.gz", "train.ja.gz")
    )
    forward, reverse, merged = (
        read_pharaoh(oracle / f"align.{name}.gz", source.lengths, target.lengths)
        for name in ("fwd", "rev", "gdfa")
    )
    rows = np.arange(source.row_count)
    directions = Directions(
        _by_token(forward, rows, target, TARGET), _by_token(reverse, rows, source, SOURCE)
    )
    assert symmetrize(directions, "grow-diag-final-and").to_lists() == merged.to_lists()


def test_quality_counts_possible_links_for_precision_only():
    found = links_from_rows([[(0, 0), (1, 1)], [(0, 1), (2, 2)]])
    sure = links_from_rows([[(0, 0), (0, 1), (2, 2)], []])
    possible = links_from_rows([[(1, 1)], [(3, 3)]])
    assert alignment_quality(found, sure, possible) == pytest.approx((2 / 4, 1 / 3, 1 - 3 / 7))
    assert alignment_quality(found, sure) == pytest.approx((1 / 4, 1 / 3, 1 - 2 / 7))
    with pytest.raises(PreorderError, match="different numbers"):
        alignment_quality(found, sure.take(range(1)))
