import numpy as np
import psutil
import pytest

from preorder.core import blocks, storage
from preorder.core.blocks import fetch, pieces, release, row_blocks, save_in_blocks, spill
from preorder.core.links import links_from_rows, load_links
from preorder.core.ragged import Ragged
from preorder.core.text import Text
from preorder.corpus.rows import save_rows
from preorder.stages import import_links


@pytest.mark.parametrize("lengths", [[], [0, 0], [9], [1, 0, 30, 2, 0], [3] * 50])
@pytest.mark.parametrize("size", [1, 7, 1000])
def test_blocks_hold_every_row_once(lengths, size):
    offsets = np.cumsum([0, *lengths])
    found = row_blocks(offsets, size)
    assert [row for block in found for row in block] == list(range(len(lengths)))
    assert max(offsets[b.stop] - offsets[b.start] for b in found) <= size + max(lengths, default=0)


def test_spilled_rows_are_stored_as_joined_ones_are(tmp_path, monkeypatch):
    monkeypatch.setattr(blocks, "VALUES_AT_ONCE", 2)
    parts = list(map(links_from_rows, [[], [[(0, 1), (2, 3), (4, 5)], []], [[(6, 7)]]]))
    save_in_blocks(tmp_path / "a", "links", spill(parts, tmp_path).to_arrays("links"))
    storage.save(tmp_path / "b", "links", Ragged.concatenate(parts).to_arrays("links"))
    manifests = {(tmp_path / name / storage.MANIFEST).read_text() for name in "ab"}
    assert len(manifests) == 1


@pytest.mark.parametrize("at_once", [1, 3, 100])
def test_imported_links_are_those_of_the_kept_rows(tmp_path, monkeypatch, at_once):
    monkeypatch.setattr("preorder.core.links._ROWS_AT_ONCE", at_once)
    links, text, rows, output = (tmp_path / name for name in "abcd")
    links.write_text("".join(f"0-{row} {row}-0\n" for row in range(8)) + " \n\n")
    Text.from_tokens([["a"] * 8] * 8).save(text)
    save_rows(rows, np.array([0, 2, 6, 7]), [8])
    import_links.run(links, text, text, rows, output=output)
    expected = [[[0, 0]], *([[0, row], [row, 0]] for row in (2, 6, 7))]
    assert load_links(output).to_lists() == expected


def test_fetching_is_taking(monkeypatch):
    monkeypatch.setattr(blocks, "_ROWS_AT_ONCE", 2)
    rows = Ragged.from_rows([[1], [], [2, 3], [4], [5, 6]])
    for wanted in (range(1, 4), np.array([0, 1, 4, 2]), np.array([], np.int64)):
        assert fetch(spill([rows], None), wanted).to_lists() == rows.take(wanted).to_lists()


def test_a_pass_over_a_stored_text_leaves_it_out_of_memory(tmp_path):
    storage.save(tmp_path / "a", "numbers", {"values": np.ones(50_000_000, np.uint8)})
    values = storage.load(tmp_path / "a", "numbers", read_only=True).arrays["values"]
    before = psutil.Process().memory_info().rss
    assert sum(map(np.count_nonzero, pieces(values))) == len(values)
    assert psutil.Process().memory_info().rss - before < len(values) / 5


def test_releasing_keeps_changes(tmp_path):
    Text.from_tokens([["a", "b"]]).save(tmp_path / "a")
    for rows in (Text.load(tmp_path / "a").sentences, spill([Ragged.from_rows([[0, 1]])], None)):
        rows.values[0] = 7
        release(rows.values)
        assert rows.to_lists() == [[7, 1]]
