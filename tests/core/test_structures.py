import gzip

import numpy as np
import pytest

from preorder.core import storage
from preorder.core.digest import code_digest
from preorder.core.errors import PreorderError
from preorder.core.files import read_lines, write_lines
from preorder.core.links import (
    links_from_rows,
    pharaoh_lines,
    read_pharaoh,
    to_original,
    to_reordered,
)
from preorder.core.ragged import Ragged
from preorder.core.text import Text


@pytest.mark.parametrize(
    ("saved", "lines"),
    [
        ("\ufeffa b\r\n\r\nc", ["a b", "", "c"]),
        ("a\u2028b\nc\x85d\ne\x0cf\ng\rh\n", ["a\u2028b", "c\x85d", "e\x0cf", "g\rh"]),
    ],
)
def test_only_a_line_feed_ends_a_line(tmp_path, saved, lines):
    (tmp_path / "text.gz").write_bytes(gzip.compress(saved.encode()))
    assert list(read_lines(tmp_path / "text.gz")) == lines


@pytest.mark.parametrize(
    ("saved", "message"),
    [
        (b"fine\n" * 9000 + b"caf\xe9\n", r"line 9001: this is not utf-8 text.*`encoding`"),
        ("fine\n".encode("utf-16"), r"line 1: this is not utf-8 text.*`encoding`"),
        (gzip.compress(b"fine\n" * 100)[:-9], "cannot read"),
    ],
    ids=["latin-1", "utf-16", "truncated"],
)
def test_unreadable_files_are_refused_with_the_cause(tmp_path, saved, message):
    (tmp_path / "text").write_bytes(saved)
    with pytest.raises(PreorderError, match=message):
        list(read_lines(tmp_path / "text"))


def test_a_failed_write_leaves_the_old_output_and_nothing_else(tmp_path):
    def lines():
        yield "new"
        raise OSError("disk full")

    write_lines(tmp_path / "file", ["old"])
    storage.save(tmp_path / "folder", "test", {"old": np.arange(3)})
    with pytest.raises(OSError, match="disk full"):
        write_lines(tmp_path / "file", lines())
    with pytest.raises(OSError, match="disk"), storage.new_folder(tmp_path / "folder", "x") as new:
        write_lines(new / "file", lines())
    assert sorted(path.name for path in tmp_path.iterdir()) == ["file", "folder"]
    assert list(read_lines(tmp_path / "file")) == ["old"]
    assert storage.load(tmp_path / "folder", "test").arrays["old"].tolist() == [0, 1, 2]


def test_links_follow_their_words_through_a_reordering():
    random = np.random.default_rng(0)
    orders = [random.permutation(length).tolist() for length in random.integers(1, 9, 50)]
    rows = [random.integers(0, len(order), (len(order) - 1, 2)).tolist() for order in orders]
    links, ragged = links_from_rows(rows), Ragged.from_rows(orders)
    expected = links_from_rows(
        [(order.index(source), target) for source, target in row]
        for order, row in zip(orders, rows, strict=True)
    )
    assert to_reordered(links, ragged).to_lists() == expected.to_lists()
    assert to_original(expected, ragged).to_lists() == links.to_lists()


def test_damaged_links_are_read_within_bounds_or_refused(tmp_path):
    random, lengths, refused = np.random.default_rng(0), np.array([3, 12]), 0
    whole = "\n".join(pharaoh_lines(links_from_rows([[(0, 1), (2, 2)], [(11, 0), (3, 10)]])))
    for _ in range(200):
        place = random.integers(len(whole))
        damage = random.choice(["", " ", "-", "9", "x", "\n", "99999"])
        (tmp_path / "links").write_text(whole[:place] + damage + whole[place + 1 :])
        try:
            links = read_pharaoh(tmp_path / "links", lengths, lengths)
        except PreorderError as error:
            assert str(tmp_path / "links") in str(error)
            refused += 1
        else:
            assert ((links.values >= 0) & (lengths.repeat(links.lengths) > links.values.T).T).all()
    assert 100 < refused < 200


def test_text_survives_storing_selecting_and_joining(tmp_path):
    sentences = [["A", "b"], [], ["ü", "a", "A"]]
    Text.from_tokens(sentences).save(tmp_path / "text")
    text = Text.load(tmp_path / "text")
    assert list(Text.concatenate([text.take(np.array([2, 0])), text.take(range(1, 3))])) == [
        sentences[row] for row in (2, 0, 1, 2)
    ]
    assert text.lowercase().vocabulary.words == ["a", "b", "ü"]


def test_a_digest_covers_what_a_module_imports_and_no_more():
    search = code_digest("preorder.decode.search")
    assert search == code_digest("preorder.decode.search", "preorder.lm.lookup")
    assert search != code_digest("preorder.decode.search", "preorder.align.hmm")


def test_each_kind_has_a_version_of_its_own(tmp_path):
    storage.save(tmp_path / "old", "table", {})
    storage.save(tmp_path / "new", storage.Kind("table", 2), {})
    storage.save(tmp_path / "other", "text", {})
    assert [storage.version_of(tmp_path / name) for name in ("old", "new", "other")] == [1, 2, 1]
    storage.load(tmp_path / "old", storage.Kind("table", 2))
    with pytest.raises(PreorderError, match="table of format 2, and this release reads up to 1"):
        storage.load(tmp_path / "new", "table")
