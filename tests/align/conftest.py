import random

import pytest

from preorder.core.links import links_from_rows
from preorder.core.text import Text


@pytest.fixture(scope="session")
def cipher():
    """Sentences, their word-for-word translations with the halves exchanged, and the true links."""
    rng = random.Random(0)
    source, target, links = [], [], []
    for _ in range(400):
        words = rng.sample(range(60), rng.randint(2, 12))
        cut = len(words) // 2
        order = [*range(cut, len(words)), *range(cut)]
        source.append([f"s{word}" for word in words])
        target.append([f"t{words[position]}" for position in order])
        links.append([(position, place) for place, position in enumerate(order)])
    return Text.from_tokens(source), Text.from_tokens(target), links_from_rows(links)
