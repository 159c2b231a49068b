import shutil
import sys

import pytest

from preorder.align import hmm
from preorder.align.aligner import align
from preorder.align.directions import UNALIGNED
from preorder.align.problems import problems
from preorder.align.quality import alignment_quality
from preorder.align.settings import MAX_TOKENS, AlignerSettings
from preorder.align.symmetrize import symmetrize
from preorder.core import storage
from preorder.core.errors import PreorderError
from preorder.core.links import SOURCE, load_links
from preorder.core.ragged import Ragged
from preorder.core.text import Text
from preorder.stages import align as align_stage
from preorder.stages import symmetrize as symmetrize_stage

every_model = pytest.mark.parametrize(
    "settings", [AlignerSettings(), AlignerSettings(diagonal=False), AlignerSettings(model="hmm")]
)


def texts(*pairs):
    return [Text.from_tokens(map(str.split, side)) for side in zip(*pairs, strict=True)]


def as_lists(directions):
    return [side.to_lists() for side in directions]


def mock_fast_align(folder, body):
    program = folder / "mock aligner"
    program.write_text(f"#!{sys.executable}\nimport sys\n{body}\n")
    program.chmod(0o755)
    return AlignerSettings(program="fast_align", executable=str(program))


@every_model
def test_learns_a_cipher(settings, cipher):
    source, target, truth = cipher
    links = symmetrize(align(source, target, settings), "intersect")
    assert alignment_quality(links, truth).error_rate < 0.02


@every_model
def test_threads_and_case_do_not_change_the_links(settings, cipher, monkeypatch):
    monkeypatch.setattr(hmm, "_PAIRS_PER_CHUNK", 30)
    source, target = cipher[0], cipher[1].take(range(len(cipher[1]) - 1, -1, -1))  # all near ties
    cased = Text.from_tokens([first.upper(), *rest] for first, *rest in source)
    assert as_lists(align(cased, target, settings, 3)) == as_lists(align(source, target, settings))


@every_model
@pytest.mark.filterwarnings("error")
def test_empty_sides_and_the_longest_sentences(settings):
    longest = " ".join(f"w{index % 90}" for index in range(MAX_TOKENS))
    pairs = [("", "x y"), ("a", ""), ("", ""), (longest, longest), ("a", longest), (longest, "x")]
    source, target = texts(*pairs)
    forward, reverse = as_lists(align(source, target, settings))
    assert forward[:3] == [[UNALIGNED] * 2, [], []]
    assert reverse[:3] == [[], [UNALIGNED], []]
    for rows, given in [(forward, source), (reverse, target)]:
        for row, words in zip(rows, given, strict=True):
            assert all(UNALIGNED <= position < len(words) for position in row)


@every_model
def test_unused_words_of_the_vocabulary_change_nothing(settings, cipher):
    corpus = cipher[0].take(range(100)), cipher[1].take(range(100, 200))  # all near ties
    unused = [f"{number}" for number in range(20_000)]
    padded = [Text.from_tokens([*text, unused]).take(range(len(text))) for text in corpus]
    exact = [Text.from_tokens(text) for text in corpus]
    ours, expected = (symmetrize(align(*pair, settings), "union") for pair in (padded, exact))
    assert alignment_quality(ours, expected).error_rate < 0.001


@every_model
def test_a_single_pair(settings):
    assert as_lists(align(*texts(("a", "x")), settings))[0] in ([[0]], [[UNALIGNED]])


@pytest.mark.parametrize(
    ("source", "target", "message"),
    [
        ([["a"]], [["x"], ["y"]], "1 source sentences with 2"),
        ([["a"], ["a"] * 251], [["x"], ["y"]], "pair 2 has more than the 250 tokens"),
        ([["a"], []], [[], ["y"]], "nothing to align"),
        ([], [], "nothing to align"),
    ],
)
def test_unusable_corpora_are_refused(source, target, message):
    with pytest.raises(PreorderError, match=message):
        align(Text.from_tokens(source), Text.from_tokens(target), AlignerSettings())


def test_stages_align_in_the_given_order_and_store_original_positions(cipher, tmp_path):
    source, target, truth = cipher
    source.save(tmp_path / "source")
    target.save(tmp_path / "target")
    rows = [sorted(row, key=lambda link: link[1]) for row in truth.to_lists()]
    orders = Ragged.from_rows([link[SOURCE] for link in row] for row in rows)
    order, both = tmp_path / "order", tmp_path / "both"
    storage.save(order, "word order", orders.to_arrays("orders"))
    align_stage.run(tmp_path / "source", tmp_path / "target", output=both, order=order)
    symmetrize_stage.run(both, output=tmp_path / "links", order=order)
    assert load_links(tmp_path / "links").to_lists() == truth.to_lists()

    storage.save(order, "word order", orders.take(range(5)).to_arrays("orders"))
    with pytest.raises(PreorderError, match="another text"):
        symmetrize_stage.run(both, output=tmp_path / "links", order=order)


def test_outside_program_sees_neither_separators_nor_empty_sides(tmp_path):
    body = """
for line in open(sys.argv[2]):
    source, target = (side.split() for side in line.split("|||"))
    print(f"{len(source) - 1}-0" if "-r" in sys.argv else f"0-{len(target) - 1}")
"""
    corpus = texts(("a ||| b", "x y"), ("", "x"), ("a", "|||"))
    forward, reverse = as_lists(align(*corpus, mock_fast_align(tmp_path, body)))
    assert forward == [[UNALIGNED, 0], [UNALIGNED], [0]]
    assert reverse == [[UNALIGNED, UNALIGNED, 0], [], [0]]


def test_outside_program_that_fails_or_is_missing(tmp_path):
    failing = mock_fast_align(tmp_path, "sys.exit('out of memory')")
    assert problems(failing) == []
    with pytest.raises(PreorderError, match="status 1: out of memory"):
        align(*texts(("a", "x")), failing)
    missing = AlignerSettings(program="fast_align", executable=str(tmp_path / "absent"))
    assert "cannot find the program" in problems(missing)[0]


@pytest.mark.skipif(not shutil.which("fast_align"), reason="needs fast_align on the PATH")
@pytest.mark.parametrize("diagonal", [True, False])
def test_real_fast_align_agrees(cipher, diagonal):
    ours, theirs = (
        symmetrize(
            align(
                *cipher[:2], AlignerSettings(program=name, model="fast_align", diagonal=diagonal)
            ),
            "union",
        )
        for name in ("builtin", "fast_align")
    )
    assert alignment_quality(ours, theirs).error_rate < 0.001


@pytest.mark.slow
def test_eflomal_learns_a_cipher(cipher):
    pytest.importorskip("eflomal")
    links = symmetrize(align(*cipher[:2], AlignerSettings(program="eflomal")), "intersect")
    assert alignment_quality(links, cipher[2]).error_rate < 0.1
