import io
import random
import tarfile
import zipfile

import pytest
from xopen import xopen

from preorder.core.errors import PreorderError
from preorder.core.files import COMPRESSIONS, read_lines
from preorder.corpus import fetching

TEXT = "".join(f"line {random.Random(n).random()}\tlínea\n" for n in range(2000)).encode()


@pytest.fixture
def fetch(tmp_path, monkeypatch):
    """Unpack some bytes as if they had been downloaded, and return the folder."""

    def fetch_bytes(name, content):
        def retrieve(url, checksum, name, scratch):
            (file := tmp_path / "out" / scratch / name).write_bytes(content)
            return file

        monkeypatch.setattr(fetching.pooch, "retrieve", retrieve)
        (folder := tmp_path / "out").mkdir()
        fetching.fetch_url(f"https://example.org/{name}", "0" * 64, folder)
        return folder

    return fetch_bytes


def zipped(method=zipfile.ZIP_DEFLATED):
    with zipfile.ZipFile(content := io.BytesIO(), "w", method) as archive:
        archive.writestr("a.tsv", TEXT)
    return content.getvalue()


def tarred():
    with tarfile.open(fileobj=(content := io.BytesIO()), mode="w") as archive:
        for name, member in (("data/train.tsv", TEXT), ("data/licence.docx", zipped())):
            (entry := tarfile.TarInfo(name)).size = len(member)
            archive.addfile(entry, io.BytesIO(member))
    return content.getvalue()


def compressed(content, suffix, folder):
    with xopen(folder / f"scratch{suffix}", "wb", threads=0) as stream:
        stream.write(content)
    return (folder / f"scratch{suffix}").read_bytes()


def cut_short(content):
    return content[: len(content) // 2]


def garbled(content):
    start = 12  # just past any header
    return content[:start] + b"\xff" * 200 + content[start + 200 :]


@pytest.mark.parametrize("suffix", ["", *COMPRESSIONS])
def test_a_tar_that_ends_in_a_zip_is_a_tar(fetch, tmp_path, suffix):
    folder = fetch(f"corpus.tar{suffix}", compressed(tarred(), suffix, tmp_path))
    assert sorted(file.name for file in folder.rglob("*")) == ["data", "licence.docx", "train.tsv"]
    assert (folder / "data/train.tsv").read_bytes() == TEXT


@pytest.mark.parametrize("damage", [cut_short, garbled])
@pytest.mark.parametrize("suffix", COMPRESSIONS)
class TestDamagedCompression:
    def test_local_file(self, tmp_path, suffix, damage):
        (file := tmp_path / f"a.tsv{suffix}").write_bytes(
            damage(compressed(TEXT, suffix, tmp_path))
        )
        with pytest.raises(PreorderError, match=f"cannot read .*a.tsv{suffix}: it is damaged"):
            list(read_lines(file))

    @pytest.mark.parametrize(
        ("stem", "content"), [("a.tsv", TEXT), ("a.tar", tarred())], ids=["tsv", "tar"]
    )
    def test_download(self, fetch, tmp_path, suffix, damage, stem, content):
        with pytest.raises(PreorderError, match=f"example.org/{stem}{suffix}: it is damaged"):
            fetch(stem + suffix, damage(compressed(content, suffix, tmp_path)))


@pytest.mark.parametrize(
    ("name", "content"),
    [
        ("a.tar", cut_short(tarred())),
        ("a.tar", b"<html>Not found</html>"),
        ("a.zip", b"<html>Not found</html>"),
        ("download", cut_short(zipped())),
        *(
            ("a.zip", zipped(method)[:60] + b"\xff" * 200 + zipped(method)[260:])
            for method in (zipfile.ZIP_DEFLATED, zipfile.ZIP_BZIP2, zipfile.ZIP_LZMA)
        ),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_a_damaged_archive_is_named(fetch, name, content):
    with pytest.raises(PreorderError, match=f"cannot unpack https://example.org/{name}"):
        fetch(name, content)
