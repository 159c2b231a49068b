import math
import random

import numpy as np
import pytest
from numba import typeof

from preorder.core.errors import LineError, PreorderError
from preorder.core.escaping import escape, unescape
from preorder.core.files import write_lines
from preorder.phrases import lookup
from preorder.phrases.moses_reader import read_moses_tables
from preorder.phrases.moses_writer import phrase_table_lines, reordering_table_lines
from preorder.phrases.table import PhraseTable
from tests.phrases.reference import build, entries_of, random_corpus

GOOD = "a b ||| x ||| 0.5 0.25 0.125 1 ||| 0-0 1-0 ||| 2 8 1 ||| |||"
GOOD_REORDERING = "a b ||| x ||| 0.5 0.3 0.2 0.1 0.2 0.7"


def read(folder, phrases, reorderings=None, model="wbe-msd"):
    write_lines(folder / "phrases", phrases)
    write_lines(folder / "reorderings", reorderings or [])
    return read_moses_tables(folder / "phrases", reorderings and folder / "reorderings", model)


@pytest.mark.parametrize("model", ["hier-mslr", "wbe-msd", "none"])
def test_export_is_sorted_and_reads_back_in_any_order(tmp_path, model):
    prefixes = (["a", "a!", "ab", "é", "a"], ["x", "x", "x!", "~", "x"], {(i, i) for i in range(5)})
    table = build([*random_corpus(5), prefixes], reordering=model)
    exported = list(phrase_table_lines(table)), list(reordering_table_lines(table))
    for lines in exported:
        assert lines == sorted(lines, key=str.encode)
        random.Random(0).shuffle(lines)
    found, expected = (
        entries_of(read(tmp_path, exported[0], exported[1] or None, model)),
        entries_of(table),
    )
    assert found.keys() == expected.keys()
    for pair, entry in expected.items():
        assert found[pair].links == entry.links
        assert found[pair].scores == pytest.approx(entry.scores, rel=1e-5)
        assert found[pair].orientations == pytest.approx(entry.orientations, rel=1e-5)


def test_reordering_scores_can_be_exported_as_a_property(tmp_path):
    [line] = phrase_table_lines(read(tmp_path, [GOOD], [GOOD_REORDERING]), with_reordering=True)
    name, *scores = line.split("|||")[6].strip(" {}").split()
    assert name == "LexRO"
    assert list(map(float, scores)) == pytest.approx([0.5, 0.3, 0.2, 0.1, 0.2, 0.7])


@pytest.mark.parametrize("text", ["|||", "R&D", "&amp;", "&#124;", "<s>", "[X]", '"it\'s"'])
def test_escapes_are_undone_exactly(text):
    assert not set(escape(text)) & set("|<>[]'\"")
    assert unescape(escape(text)) == text


@pytest.mark.parametrize(
    "lines",
    [
        ["\ufeff" + GOOD + "\r", "", " "],
        ["a \t b|||x|||5e-1  0.25\t0.125 1.0|||1-0 0-0 0-0"],
        ["a b ||| x ||| 0.5 0.25 0.125 1 2.718 ||| 0-0 1-0 ||| 2 8"],
        [GOOD + " {{Tree [X a]}}"],
    ],
)
def test_other_spellings_of_a_table_give_the_same_result(tmp_path, lines):
    assert entries_of(read(tmp_path, lines)) == entries_of(read(tmp_path, [GOOD]))


def test_unusual_but_legal_entries(tmp_path):
    long = " ".join(["w"] * 255)
    lines = [
        "&#124; &apos;s ||| \u3000 &bra; ||| 0 1 1 1",
        f"{long} ||| {long} ||| 1 1 1 1 ||| 254-253",
        "| 's ||| NULL ||| 1 1 1 1 ||| ||| 1 1 1",
        GOOD,
    ]
    table = read(tmp_path, lines, ["b ||| x ||| 1 1 1 1 1 1", GOOD_REORDERING])
    entries = entries_of(table)
    floored = entries[("|", "'s"), ("\u3000", "[")]
    assert math.log(floored.scores[0]) == pytest.approx(lookup.LOWEST_SCORE)
    assert (floored.links, floored.orientations) == ([], [1] * 8)
    assert entries[("w",) * 255, ("w",) * 255].links == [(254, 253)]
    expected = [0.5, 0.3, 0.2, 0.2, 0.1, 0.2, 0.7, 0.7]
    assert entries[("a", "b"), ("x",)].orientations == pytest.approx(expected)
    assert (table.max_source_length, table.max_target_length, table.max_options) == (255, 255, 2)
    assert len(list(reordering_table_lines(table))) == 1


def test_every_table_has_the_same_numba_type(tmp_path):
    tables = [build(random_corpus(0)), read(tmp_path, ["a ||| x ||| 1 1 1 1"])]
    for table in tables.copy():
        table.save(tmp_path / "table")
        tables.append(PhraseTable.load(tmp_path / "table"))
    assert len({typeof(table.arrays) for table in tables}) == 1


@pytest.mark.parametrize(
    ("line", "message"),
    [
        ("a ||| x", "expected `source"),
        (" ||| x ||| 1 1 1 1", "empty"),
        ("a ||| x ||| 1 1 1", "3 scores"),
        ("a ||| x ||| 1 1 1 1 0.5", "5 scores"),
        ("a ||| x ||| (0) ||| (0) ||| 1 1 1 1", "third field"),
        ("a ||| x ||| 1 nan 1 1", "not finite"),
        ("a ||| x ||| -0.7 -1 -1 -1", "not their logs"),
        ("a ||| x ||| 1 1 1 1 ||| 0:0", "not a link"),
        ("a ||| x ||| 1 1 1 1 ||| 0-1", "outside"),
        ("a " * 256 + "||| x ||| 1 1 1 1", "limit of 255"),
    ],
)
def test_bad_lines_are_named(tmp_path, line, message):
    with pytest.raises(LineError, match=f"phrases, line 2: .*{message}"):
        read(tmp_path, [GOOD, line])


@pytest.mark.parametrize(
    ("phrases", "reorderings", "model", "message"),
    [
        ([], None, "none", "phrases holds no phrase pairs"),
        ([GOOD], [GOOD_REORDERING], "hier-mslr", "reorderings, line 1: 6 scores, but .* has 8"),
        ([GOOD], [GOOD_REORDERING], "none", "not as none"),
        ([GOOD], ["c ||| x ||| 1 1 1 1 1 1"], "wbe-msd", "no entry for any pair"),
    ],
)
def test_tables_that_do_not_fit_are_refused(tmp_path, phrases, reorderings, model, message):
    with pytest.raises(PreorderError, match=message):
        read(tmp_path, phrases, reorderings, model)


def test_random_damage_gives_a_sound_table_or_names_its_line(tmp_path):
    rng, refused = random.Random(0), 0
    for _ in range(300):
        files = [[GOOD] * 3, [GOOD_REORDERING] * 3]
        file, line = rng.randrange(2), rng.randrange(3)
        text = files[file][line]
        start = rng.randrange(len(text))
        insert = rng.choice(["", " ", "|||", "-", "9", "e999", "\0", "\r", "x", "9-9"])
        files[file][line] = text[:start] + insert + text[start + rng.choice([0, 1, 4, 99]) :]
        try:
            table = read(tmp_path, *files)
        except LineError as error:
            assert f"{['phrases', 'reorderings'][file]}, line {line + 1}:" in str(error)
            refused += 1
        else:
            assert np.isfinite(table.arrays.orientations).all()
            for option in range(len(table)):
                assert all(t < len(table.target(option)) for _, t in table.links(option))
    assert 100 < refused < 300
