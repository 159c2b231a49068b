"""Long n-best lists of long lines."""

import itertools

import numpy as np
import pytest

from preorder import PreorderError
from preorder.model.arguments import check_list_size
from preorder.model.drafts import _used


@pytest.mark.parametrize("seed", range(20))
def test_only_the_translations_that_a_lines_best_use_are_written_out(seed):
    random = np.random.default_rng(seed)
    count = int(random.integers(2, 30))
    scores = [-np.sort(random.random(random.integers(1, 9))) for _ in range(3)]
    choices = sorted(
        itertools.product(*(range(len(own)) for own in scores)),
        key=lambda rows: -sum(own[row] for own, row in zip(scores, rows, strict=True)),
    )
    assert _used(scores, count) == (np.max(choices[:count], axis=0) + 1).tolist()


def test_a_list_too_large_for_memory_is_refused_with_the_size_that_fits():
    check_list_size(["a" * 10_000], 10_000)
    with pytest.raises(PreorderError, match="ask for 5,000 at most"):
        check_list_size(["short", "a" * 20_000], 10_000)
