import shutil

from preorder.align.aligner import align
from preorder.align.directions import Directions
from preorder.align.settings import AlignerSettings
from preorder.core.orders import load_orders
from preorder.core.text import Text
from preorder.reorder.registry import load_preorderer
from preorder.reorder.stored import load_source
from tests import toy_project
from tests.commands import snakemake


def test_shards_are_preordered_as_the_whole_is_and_aligned_on_their_own(built, tmp_path):
    project = shutil.copytree(built, tmp_path / "project")
    toy_project.write_config(project, toy_project.config() | {"shards": 2})
    snakemake(project, "--cores", 2, "work/en-xx/neural-1/directions-from-2")
    work, (trees,) = project / "work/en-xx", project.glob("work/texts/*/parsed-*")
    source = load_source(work / "corpus/source", trees, work / "corpus/rows")
    orders = load_preorderer("neural", work / "neural-1/preorderer").orders(source)
    assert load_orders(work / "neural-1/orders-from-2").to_lists() == orders.to_lists()

    half = range(len(source) // 2, len(source))
    sides = source.words.permute(orders), Text.load(work / "corpus/target")
    expected = align(*(side.take(half) for side in sides), AlignerSettings())
    merged = Directions.load(work / "neural-1/directions-from-2").take(half)
    assert [side.to_lists() for side in merged] == [side.to_lists() for side in expected]
