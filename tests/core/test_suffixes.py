import numpy as np
import pytest

from preorder.core.suffixes import Words, sort_suffixes, word_blocks


@pytest.mark.parametrize("depth", [1, 3, 8])
def test_places_are_sorted_as_their_words_are(depth):
    random = np.random.default_rng(depth)
    words = np.append(random.choice([0, 1, 2, 7], 3000, p=[0.6, 0.2, 0.1, 0.1]), 7)
    cells = (words | random.integers(0, 99, len(words)) << 3).astype(np.uint32)

    def following(place):
        some = words[place : place + depth].tolist()
        return some[: some.index(7) + 1] if 7 in some else some

    places = np.argsort(words, kind="stable").astype(np.int32)
    shared = sort_suffixes(Words(cells, 7, 7), places, depth)
    assert places.tolist() == sorted(range(len(words)), key=following)
    for before, place, count in zip(places, places[1:], shared[1:], strict=False):
        same = [a == b for a, b in zip(following(before), following(place), strict=False)]
        assert count == [*same, False].index(False)


def test_blocks_hold_every_word_once():
    offsets = np.array([0, 0, 9, 10, 11, 12, 12, 20, 20])
    assert [word for block in word_blocks(offsets, 4) for word in block] == list(range(8))
