import gzip
import hashlib
import shutil
import zipfile
from functools import partial
from http.server import HTTPServer, SimpleHTTPRequestHandler
from threading import Thread

import openpyxl
import pytest

from preorder.core.errors import PreorderError
from preorder.core.files import read_lines, write_lines
from preorder.core.text import Text
from preorder.corpus.exclusions import keys_of
from preorder.corpus.languages import Languages
from preorder.corpus.reading import fetched, read_pairs
from preorder.corpus.rows import load_corpus_sizes, load_rows
from preorder.corpus.settings import Corpus, TextSettings
from preorder.corpus.tokenized import tokenize_lines
from preorder.stages import fetch_corpus, prepare, read_set, tokenize

EN_ES = Languages("en", "es")
CODES = {"source_language": "en", "target_language": "es"}
ENGLISH = [f"The café has {number} cats." for number in range(20)]
SPANISH = [f"El café tiene {number} gatos." for number in range(20)]


def build(corpus, folder, more=(), **options):
    corpora = [corpus, *more]
    for side in ("source", "target"):
        tokenize.run(corpora=corpora, side=side, output=folder / side, threads=1, **CODES)
    prepare.run(folder / "source", folder / "target", output=folder / "clean", **CODES, **options)
    return folder / "clean"


def contents(folder):
    return {f.relative_to(folder): f.read_bytes() for f in folder.rglob("*") if f.is_file()}


def test_windows_and_mac_files_give_the_same_bytes(write_corpus, tmp_path):
    saved = ("\ufeff" + "\r\n".join(ENGLISH)).replace("é", "e\u0301").encode()
    clean = build(write_corpus("a", en=ENGLISH, es=SPANISH), tmp_path / "1")
    other = build(write_corpus("mes données/a", en=saved, es=SPANISH), tmp_path / "2")
    assert contents(clean) == contents(other)


def test_dropped_pairs_are_counted(write_corpus, tmp_path):
    faulty = [
        ("", "nada"),
        ("word " * 1500, "palabra"),
        ("short", "muy " * 10),
        (ENGLISH[0], SPANISH[0]),
        ("SEE  you, later", "adiós"),
        ("other", "Hasta luego"),
        ("held", "fuera"),
    ]
    english, spanish = zip(*faulty, strict=True)
    corpus = write_corpus("a", en=[*ENGLISH, *english], es=[*SPANISH, *spanish])
    write_lines(tmp_path / "keys", keys_of(["See you later!", "", "¡Hasta luego!"]))
    read_set.run(corpus=write_corpus("dev", en=["Held"], es=["x"]), output=tmp_path / "d", **CODES)
    folder = build(corpus, tmp_path, exclusions=tmp_path / "keys", sets=(tmp_path / "d",))
    assert dict(line.split("\t") for line in read_lines(folder / "cleaning.tsv")) == {
        "outcome": "pairs",
        "read": "27",
        "empty": "1",
        "in a dev or test set": "3",
        "too long": "1",
        "length ratio": "1",
        "duplicate": "1",
        "kept": "20",
    }
    assert load_rows(folder / "rows").tolist() == list(range(20))
    assert len(Text.load(tmp_path / "source")) == 27
    assert Text.load(folder / "source").word_counts().min() > 0


def test_each_corpus_keeps_its_own_copy_of_a_pair(write_corpus, tmp_path):
    first = write_corpus("a", en=ENGLISH * 2, es=SPANISH * 2)
    unusable = write_corpus("b", en=["..."], es=["muy " * 99])
    last = write_corpus("c", en=ENGLISH[:3] * 2, es=SPANISH[:3] * 2)
    rows = build(first, tmp_path, [unusable, last]) / "rows"
    assert load_corpus_sizes(rows).tolist() == [20, 0, 3]
    assert load_rows(rows).tolist() == [*range(20), 41, 42, 43]


@pytest.mark.parametrize("lines", [[], ["a b c", "a b d"], ["we go home"] * 200])
def test_too_little_to_train_on(write_corpus, tmp_path, lines):
    with pytest.raises(PreorderError, match="too little to train on"):
        build(write_corpus("a", en=lines, es=lines), tmp_path)
    assert not (tmp_path / "clean").exists()


def test_processes_do_not_change_the_bytes(tmp_path, monkeypatch):
    settings = TextSettings()
    tokenize_lines(ENGLISH, "en", settings).save(tmp_path / "1")
    monkeypatch.setattr("preorder.corpus.tokenized._BATCH_LINES", 7)
    tokenize_lines(ENGLISH, "en", settings, processes=2).save(tmp_path / "2")
    assert contents(tmp_path / "1") == contents(tmp_path / "2")


def test_sets_keep_their_lines(write_corpus, tmp_path):
    stem = write_corpus(
        "a", en="\ufeffe\u0301  x\r\n\r\nb".encode(), es=["1", "", "３"], ref=["x"] * 3
    )
    corpus = Corpus(path=stem.path, references=[f"{stem.path}.ref"])
    read_set.run(corpus=corpus, output=tmp_path / "set", **CODES)
    written = {file.name: file.read_bytes().decode() for file in (tmp_path / "set").glob("*.txt")}
    assert written == {
        "source.txt": "é  x\n\nb\n",
        "reference-0.txt": "1\n\n３\n",
        "reference-1.txt": "x\nx\nx\n",
    }
    write_corpus("a", ref=["x"])
    with pytest.raises(PreorderError, match=r"has 3 lines and .*a\.ref has 1"):
        read_set.run(corpus=corpus, output=tmp_path / "set", **CODES)


def test_held_out_sets_never_repeat(write_corpus, tmp_path):
    def hold(corpus, count, skip):
        output = tmp_path / "set"
        read_set.run(
            corpus=Corpus(holdout=count), train=[corpus], skip=skip, output=output, **CODES
        )
        return list(read_lines(output / "source.txt"))

    corpus = write_corpus("a", en=ENGLISH * 2, es=SPANISH * 2)
    dev, test = hold(corpus, 5, 0), hold(corpus, 5, 5)
    assert len({*dev, *test}) == 10
    assert hold(write_corpus("b", en=ENGLISH[::-1], es=SPANISH[::-1]), 5, 0) == dev
    with pytest.raises(PreorderError, match="cannot hold out 11 of only 20"):
        hold(corpus, 6, 5)


@pytest.fixture
def publish(tmp_path, monkeypatch):
    """Serve a file of `tmp_path` on loopback, as a corpus."""
    monkeypatch.setenv("no_proxy", "127.0.0.1")
    server = HTTPServer(("127.0.0.1", 0), partial(SimpleHTTPRequestHandler, directory=tmp_path))
    Thread(target=server.serve_forever, args=(0.01,)).start()

    def corpus(name, **fields):
        sha256 = hashlib.sha256((tmp_path / name).read_bytes()).hexdigest()
        url = f"http://127.0.0.1:{server.server_port}/{name}?download=1"
        return Corpus(**{"url": url, "sha256": sha256} | fields)

    yield corpus
    server.shutdown()
    server.server_close()


def download(corpus, folder):
    fetch_corpus.run(corpus=corpus, output=folder)
    return list(read_pairs(fetched(corpus, folder), EN_ES))


def test_downloads(publish, write_corpus, tmp_path):
    (tmp_path / "a.tsv.gz").write_bytes(gzip.compress(b"a\tb\n"))
    assert download(publish("a.tsv.gz"), tmp_path / "1") == [("a", "b")]
    write_corpus("data/train", en=["c"], es=["d"])
    shutil.make_archive(tmp_path / "one", "zip", tmp_path, "data")
    assert download(publish("one.zip"), tmp_path / "2") == [("c", "d")]
    write_corpus("data/dev", en=["e"], es=["f"])
    shutil.make_archive(tmp_path / "two", "gztar", tmp_path, "data")
    assert download(publish("two.tar.gz", path="data/dev"), tmp_path / "3") == [("e", "f")]
    with pytest.raises(PreorderError, match="data/dev, data/train"):
        download(publish("two.tar.gz"), tmp_path / "4")


def test_a_downloaded_workbook_is_no_archive(publish, tmp_path):
    book = openpyxl.Workbook()
    book.active.append(["a", "note", "b"])
    book.save(tmp_path / "a.xlsx")
    assert download(publish("a.xlsx", columns=[3, 1]), tmp_path / "1") == [("b", "a")]


def test_failed_downloads_leave_nothing(publish, tmp_path):
    (tmp_path / "a.tsv").write_text("a\tb\n")
    with pytest.raises(PreorderError, match="sha256"):
        download(publish("a.tsv", sha256="0" * 64), tmp_path / "out")
    gone = publish("a.tsv")
    (tmp_path / "a.tsv").unlink()
    with pytest.raises(PreorderError, match=r"cannot download .*404"):
        download(gone, tmp_path / "out")
    assert list(tmp_path.iterdir()) == []


def test_wheels(tmp_path, monkeypatch):
    with zipfile.ZipFile(tmp_path / "app-1.0-py3-none-any.whl", "w") as wheel:
        wheel.writestr("app/locale/es/LC_MESSAGES/app.po", 'msgid "dog"\nmsgstr "perro"\n')
        wheel.writestr(
            "app-1.0.dist-info/METADATA", "Metadata-Version: 2.1\nName: app\nVersion: 1.0"
        )
        wheel.writestr("app-1.0.dist-info/WHEEL", "Wheel-Version: 1.0\n")
    monkeypatch.setenv("PIP_NO_INDEX", "1")
    monkeypatch.setenv("PIP_FIND_LINKS", str(tmp_path))
    assert download(Corpus(wheels=["app==1.0"]), tmp_path / "out") == [("dog", "perro")]
