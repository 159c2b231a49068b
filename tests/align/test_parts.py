import random

import numpy as np

from preorder.align.aligner import align
from preorder.align.directions import Directions
from preorder.align.domains import stands_apart
from preorder.align.settings import AlignerSettings
from preorder.core.text import Text
from preorder.corpus.rows import save_rows
from preorder.stages import align as align_stage


def sentences(domain, count, seed=0):
    rng = random.Random(seed)
    return [[f"{domain}{int(rng.paretovariate(0.5))}" for _ in range(6)] for _ in range(count)]


def sides(lines):
    return Text.from_tokens(lines), Text.from_tokens(line[2:] + line[:2] for line in lines)


def lists(directions):
    return [side.to_lists() for side in directions]


def run(folder, lines, **options):
    for name, side in zip("st", sides(lines), strict=True):
        side.save(folder / name)
    align_stage.run(folder / "s", folder / "t", output=folder / "links", threads=1, **options)
    return Directions.load(folder / "links")


def test_a_text_past_the_block_is_aligned_in_equal_parts(tmp_path):
    lines = sentences("a", 300)
    found = run(tmp_path, lines, block_words=700)
    for start in (0, 100, 200):
        part = (side.take(range(start, start + 100)).compact() for side in sides(lines))
        assert lists(found.take(range(start, start + 100))) == lists(
            align(*part, AlignerSettings())
        )


def test_only_a_lesser_corpus_of_another_domain_stands_apart():
    glossary = [[f"term{number}"] for number in range(50)]
    text = sides(sentences("a", 900) + sentences("a", 100, 1) + sentences("b", 100) + glossary)
    corpora = range(900), range(900, 1000), range(1000, 1100), range(1100, 1150), range(0)
    assert [stands_apart(*text, rows) for rows in corpora] == [False, False, True, False, False]


def test_it_gets_the_links_that_it_would_have_alone(tmp_path):
    small = sentences("b", 40, 1)
    lines = sentences("a", 300) + small
    save_rows(tmp_path / "rows", np.arange(340), [300, 0, 40])
    found, together = (
        run(tmp_path, lines, rows=tmp_path / "rows"),
        align(*sides(lines), AlignerSettings()),
    )
    assert lists(found.take(range(300))) == lists(together.take(range(300)))
    alone = lists(align(*sides(small), AlignerSettings()))
    assert lists(found.take(range(300, 340))) == alone != lists(together.take(range(300, 340)))
