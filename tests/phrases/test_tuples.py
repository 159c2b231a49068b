import math
from collections import Counter

import numpy as np
import pytest

from preorder.phrases.aligned import AlignedCorpus
from preorder.phrases.moses_writer import phrase_table_lines
from preorder.phrases.settings import PhraseSettings
from preorder.phrases.tuples import find_tuples, spell_tuples
from tests.phrases.reference import build_table
from tests.phrases.slow_tuples import name, random_corpus, segment


def test_the_definition_on_a_worked_example():
    source = "quisiera de hecho una casa blanca".split()
    target = "I would like a white house .".split()
    links = [(0, 1), (0, 2), (3, 3), (4, 5), (5, 4)]
    assert list(map(name, segment(source, target, links))) == [
        "quisiera#I_would_like",
        "de#",
        "hecho#",
        "una#a",
        "casa_blanca#white_house_.",
    ]


@pytest.mark.parametrize("seed", range(3))
def test_tuples_follow_the_definition_and_keys_tell_them_apart(seed):
    source, target, links = random_corpus(np.random.default_rng(seed), 300)
    expected = list(map(segment, source, target, links.to_lists(), strict=True))
    found = find_tuples(AlignedCorpus(source.sentences, target.sentences, links))
    names = list(spell_tuples(found.values, source, target))
    assert found.lengths.tolist() == list(map(len, expected))
    assert names == [name(unit) for units in expected for unit in units]
    keys = found.values["key"].tolist()
    assert len(set(keys)) == len(set(names)) == len(set(zip(keys, names, strict=True)))


def test_a_tuple_table_holds_the_tuples_that_fit():
    source, target, links = random_corpus(np.random.default_rng(0), 300)
    units = (
        unit
        for pair in map(segment, source, target, links.to_lists(), strict=True)
        for unit in pair
    )
    counts = Counter(unit for unit in units if max(map(len, unit)) <= 3)
    settings = PhraseSettings(max_length=3, max_options=None, smoothing="none")
    table = build_table(source, target, links, settings, units="tuples")

    found = {}
    for line in phrase_table_lines(table):
        sources, targets, scores, _ = (field.split() for field in line.split("|||"))
        found[tuple(sources), tuple(targets)] = float(scores[2])
    assert found.keys() == counts.keys()
    assert any(not targets for _, targets in found)
    for (sources, targets), direct in found.items():
        total = sum(count for unit, count in counts.items() if unit[0] == sources)
        assert math.isclose(direct, counts[sources, targets] / total, rel_tol=1e-5)
