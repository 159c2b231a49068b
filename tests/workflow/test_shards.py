import pytest

from preorder.align.aligner import align
from preorder.align.directions import Directions
from preorder.align.settings import AlignerSettings
from preorder.core.orders import load_orders
from preorder.core.text import Text
from preorder.reorder.registry import load_preorderer
from preorder.reorder.stored import StoredSource
from tests import toy_project
from tests.commands import snakemake


@pytest.mark.slow
def test_shards_are_preordered_as_the_whole_is_and_aligned_on_their_own(project):
    settings = {"shards": 2, "preordering": {"rounds": 1}, "systems": ["neural"]}
    whole = (project / "work/en-xx/corpus/preorder.json").read_text()  # with every part's checksum
    toy_project.write_config(project, toy_project.config() | settings)
    snakemake(project, "--cores", 2, "results/en-xx/neural/corpus")
    work, trees = project / "work/en-xx", project / "work/en-xx/neural/trees"
    (directions,) = project.glob("work/steps/merge_shards/align-en-xx-neural-1-*")
    stored = StoredSource(work / "corpus/source", trees, work / "corpus/rows")
    source = stored.fetch(range(len(stored)))
    orders = load_preorderer("neural", work / "neural/preorderer").orders(source)
    assert load_orders(work / "neural/order").to_lists() == orders.to_lists()

    assert len(list(project.glob("work/steps/tokenize/en-?-of-2-*"))) == 2
    assert (work / "corpus/preorder.json").read_text() == whole

    half = range(len(source) // 2, len(source))
    sides = source.words.permute(orders), Text.load(work / "corpus/target")
    expected = align(*(side.take(half) for side in sides), AlignerSettings())
    merged = Directions.load(directions).take(half)
    assert [side.to_lists() for side in merged] == [side.to_lists() for side in expected]
