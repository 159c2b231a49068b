"""Agreement with the tables that Moses made from the same text and links."""

import numpy as np
import pytest

from preorder.core.escaping import unescape
from preorder.core.files import read_lines
from preorder.core.links import read_pharaoh
from preorder.core.text import Text
from preorder.phrases.moses_reader import read_moses_tables
from preorder.phrases.moses_writer import phrase_table_lines, reordering_table_lines
from preorder.phrases.settings import PhraseSettings
from tests.phrases.reference import EXACT, build_table


def built(oracle, model):
    source, target = (
        Text.from_tokens(map(str.split, read_lines(oracle / f"train.{language}.gz")))
        for language in ("en", "ja")
    )
    lengths = source.sentences.lengths, target.sentences.lengths
    links = read_pharaoh(oracle / "align.gdfa.gz", *lengths)
    return build_table(source, target, links, PhraseSettings(**EXACT, reordering=model))


def imported(oracle, model):
    return read_moses_tables(oracle / "phrase-table.gz", reordering_table(oracle, model), model)


def reordering_table(oracle, model):
    return oracle / f"reordering-table.{model}-bidirectional-fe.gz"


def parsed(lines):
    rows = sorted(unescape(line).split(" ||| ") for line in lines)
    pairs = [(*row[:2], [sorted(links.split()) for links in row[3:4]]) for row in rows]
    return pairs, np.array([row[2].split() for row in rows], float)


@pytest.mark.parametrize("model", ["hier-mslr", "wbe-msd"])
# Moses's scorer reads word probabilities rounded to seven decimals.
@pytest.mark.parametrize(("make", "lexical_tolerance"), [(built, 1e-3), (imported, 1e-5)])
def test_tables_agree_with_moses(oracle, model, make, lexical_tolerance):
    table = make(oracle, model)
    pairs, scores = parsed(phrase_table_lines(table))
    moses_pairs, moses_scores = parsed(read_lines(oracle / "phrase-table.gz"))
    assert pairs == moses_pairs
    np.testing.assert_allclose(scores[:, ::2], moses_scores[:, ::2], rtol=1e-5)
    np.testing.assert_allclose(scores[:, 1::2], moses_scores[:, 1::2], rtol=lexical_tolerance)

    pairs, scores = parsed(reordering_table_lines(table))
    moses_pairs, moses_scores = parsed(read_lines(reordering_table(oracle, model)))
    assert pairs == moses_pairs
    np.testing.assert_allclose(scores, moses_scores, rtol=1e-5)
