import gzip
import lzma
import subprocess
import sys
from pathlib import Path

import polib
import pytest
from pydantic import ValidationError

from preorder.core.errors import PreorderError
from preorder.corpus.checks import problems
from preorder.corpus.languages import Languages
from preorder.corpus.reading import read_pairs, read_side, side_files
from preorder.corpus.settings import Corpus, TextSettings

EN_ES = Languages("en", "es")
PAIRS = [("a café", "un café"), ('say "NA"', "di null")]
TMX = """<?xml version="1.0" encoding="{}"?><!DOCTYPE tmx SYSTEM "tmx14.dtd"><tmx><body>
<tu><tuv xml:lang="ES-es"><seg>un
 café</seg></tuv><tuv xml:lang="en-US"><note>no</note><seg>a café</seg></tuv></tu>
<tu><tuv xml:lang="en"><seg>alone</seg></tuv></tu>
<tu><tuv lang="en"><seg><bpt>&lt;b></bpt>R&amp;D</seg></tuv><tuv lang="es"><seg>I+D</seg></tuv></tu>
</body></tmx>"""
PO = r"""msgid ""
msgstr "Language: es\nContent-Type: text/plain; charset=UTF-8\n"

msgctxt "drink"
msgid "a café"
msgstr "un café"

msgid "one\n"
"line\n\nmore"
msgstr "una\nlínea\n\nmás"

msgid "%d dog"
msgid_plural "%d dogs"
msgstr[0] "%d perro"
msgstr[1] "%d perros"

#, fuzzy
msgid "guess"
msgstr "mal"

msgid "untranslated"
msgstr ""

#~ msgid "old"
#~ msgstr "viejo"
"""
PO_PAIRS = [
    ("1 dog", "1 perro"),
    ("2 dogs", "2 perros"),
    ("a café", "un café"),
    ("more", "más"),
    ("one line", "una línea"),
]


def pairs_in(path, content=None, languages=EN_ES):
    if content is not None:
        path.write_bytes(content.encode() if isinstance(content, str) else content)
    return list(read_pairs(Corpus(path=str(path)), languages))


def test_stem_compressed_with_locale_codes(write_corpus):
    corpus = write_corpus("é [1]/a.b", **{"en.xz": lzma.compress(b"a\n"), "pt_BR": ["b"], "pt": []})
    languages = Languages("en-US", "pt-BR")
    assert list(read_pairs(corpus, languages)) == [("a", "b")]
    assert side_files(corpus, languages, "source") == [Path(f"{corpus.path}.en.xz")]


def test_only_line_feed_ends_a_line(write_corpus):
    corpus = write_corpus("a", en="a\u2028b\nc\x85d\ne\x0cf\ng\rh\n".encode())
    assert len(list(read_side(corpus, EN_ES, "source"))) == 4


@pytest.mark.parametrize(
    "content",
    [
        'a café\tun café\nsay "NA"\tdi null\n',
        '\ufeffsource\ttarget\r\na café\tun café\t\r\n"say ""NA"""\tdi null',
        'Title\n\n"en"\t"es"\n"a café"\t"un café"\n"say ""NA"""\t"di null"\n',
        'id\tES\tEN\n1\tun café\ta café\n2\tdi null\tsay "NA"\n',
    ],
)
def test_tsv(tmp_path, content):
    assert pairs_in(tmp_path / "a.tsv.gz", gzip.compress(content.encode())) == PAIRS


def test_tsv_quotes_are_mostly_text(tmp_path):
    pairs = pairs_in(tmp_path / "a.tsv", '"\tnan\n"Hi"\t"Hola"\n\n"a\tb"\tc\n')
    assert pairs == [('"', "nan"), ('"Hi"', '"Hola"'), ("", ""), ("a\tb", "c")]


@pytest.mark.parametrize("encoding", ["utf-8", "utf-16", "iso-8859-1"])
def test_tmx(tmp_path, encoding):
    content = gzip.compress(TMX.format(encoding).encode(encoding))
    assert pairs_in(tmp_path / "a.tmx.gz", content) == [PAIRS[0], ("<b>R&D", "I+D")]


def test_catalog_files(tmp_path):
    assert sorted(pairs_in(tmp_path / "a.po", "\ufeff" + PO.replace("\n", "\r\n"))) == PO_PAIRS
    latin = gzip.compress(PO.replace("UTF-8", "ISO-8859-1").encode("latin-1"))
    assert sorted(pairs_in(tmp_path / "a.po.gz", latin)) == PO_PAIRS
    assert sorted(pairs_in(tmp_path / "a.mo", polib.pofile(PO).to_binary())) == PO_PAIRS
    assert ("más", "more") in pairs_in(tmp_path / "a.po", languages=Languages("es", "en"))


def test_catalog_folder(tmp_path):
    files = {
        "x/es_ES/LC_MESSAGES/x.po": PO.encode(),
        "x/es_ES/LC_MESSAGES/x.mo": polib.pofile(PO).to_binary(),
        "x/es_ES/LC_MESSAGES/._x.po": b"\0\5",
        "y/de.po": b'msgid "more"\nmsgstr "mehr"\n',
        "y/zh_HK.po": b"",
        "y/zh_TW.po": b"",
    }
    for name, content in files.items():
        (tmp_path / name).parent.mkdir(parents=True, exist_ok=True)
        (tmp_path / name).write_bytes(content)
    assert sorted(pairs_in(tmp_path)) == PO_PAIRS
    assert pairs_in(tmp_path, languages=Languages("de", "en")) == [("mehr", "more")]
    assert pairs_in(tmp_path, languages=Languages("de", "es")) == [("mehr", "más")]
    with pytest.raises(PreorderError, match="has zh_HK and zh_TW"):
        pairs_in(tmp_path, languages=Languages("en", "zh-Hant"))
    with pytest.raises(PreorderError, match="no catalog for fr"):
        pairs_in(tmp_path, languages=Languages("en", "fr"))


@pytest.mark.parametrize(
    ("path", "pair", "expected"),
    [
        ("", "en en_GB", ("color", "colour")),
        ("", "en-GB en-US", ("colour", "color")),
        ("en_GB.po", "en en-GB", ("color", "colour")),
        ("en_GB.po", "en-GB en", ("colour", "color")),
        ("en_GB.ts", "en-GB en", ("colour", "color")),
        ("", "eng sr-Latn", ("color", "boja")),
        ("", "sr sr-Latn", ("боја", "boja")),
    ],
)
def test_catalogs_of_two_locales_of_one_language(tmp_path, path, pair, expected):
    for code, word in {"en_GB": "colour", "sr": "боја", "sr@latin": "boja"}.items():
        header = f'msgid ""\nmsgstr "Language: {code}\\n"\n'
        (tmp_path / f"{code}.po").write_bytes(f'{header}msgid "color"\nmsgstr "{word}"\n'.encode())
    (tmp_path / "en_GB.ts").write_text(
        '<TS language="en_GB" sourcelanguage="en"><context><message><source>color</source>'
        "<translation>colour</translation></message></context></TS>"
    )
    assert pairs_in(tmp_path / path, languages=Languages(*pair.split())) == [expected]


@pytest.mark.parametrize(
    ("name", "content", "message"),
    [
        ("a.tsv", "a\tb\nc d\n", r"a\.tsv, line 2: found 1 "),
        ("a.tsv", "x\ta\tb\n", "line 1: found 3 .* name the columns en and es"),
        ("a.tmx", "<tmx>\n<tu></tmx>", r"a\.tmx, line 2: not valid XML"),
        ("a.tmx", TMX.format("utf-8").replace("en", "fr").replace("frcod", "encod"), "no unit"),
        ("a.tmx.gz", gzip.compress(TMX.format("utf-8").encode())[:-20], "cannot read"),
        ("a.po", PO + "nonsense\n", r"a\.po, line 26: not a valid"),
        ("a.po", PO.encode("latin-1"), "not in the charset"),
        ("a.po", PO.replace("Language: es", "Language: de"), "has `Language: de`"),
        ("a.mo", polib.pofile(PO).to_binary()[:40], "not a valid gettext"),
        ("a.ods", "a,b\n", "has none of the endings .tsv"),
    ],
    ids=lambda value: str(value)[:12],
)
def test_bad_files_are_named(tmp_path, name, content, message):
    with pytest.raises(PreorderError, match=message):
        pairs_in(tmp_path / name, content)


@pytest.mark.parametrize(
    ("english", "message"),
    [
        (b"a\nb\nc\n", r"a\.en has 3 lines and .*a\.es has 2"),
        (b"a\n", r"a\.en has 1 lines and .*a\.es has 2"),
        (b"fine\ncaf\xe9\n", r"a\.en, line 2: .*`encoding`"),
        ("a\nb\n".encode("utf-16"), r"a\.en, line 1: .*`encoding`"),
        (bytes(range(256)), "binary"),
        (b"a" * 3_000_000, "limit of 1,000,000"),
    ],
    ids=["longer", "shorter", "latin-1", "utf-16", "binary", "huge line"],
)
def test_unreadable_sides_are_refused(write_corpus, english, message):
    with pytest.raises(PreorderError, match=message):
        list(read_pairs(write_corpus("a", en=english, es=["x", "y"]), EN_ES))


@pytest.mark.parametrize("encoding", ["utf-8", "utf-16"])
@pytest.mark.parametrize(
    ("english", "spanish", "expected"),
    [
        ("a\nb\n\n \r\n", "x\ny", [("a", "x"), ("b", "y")]),
        ("a\nb\n", "x\n\n\n\n", [("a", "x"), ("b", "")]),
    ],
)
def test_blank_lines_at_the_end_of_one_side(write_corpus, encoding, english, spanish, expected):
    stem = write_corpus("a", en=english.encode(encoding), es=spanish.encode(encoding)).path
    corpus = Corpus(path=stem, encoding=encoding)
    sides = [read_side(corpus, EN_ES, side) for side in ("source", "target")]
    assert list(read_pairs(corpus, EN_ES)) == list(zip(*sides, strict=True)) == expected
    files = [side_files(corpus, EN_ES, side) for side in ("source", "target")]
    assert sorted(map(len, files)) == [1, 2]
    assert problems([corpus], [], EN_ES, TextSettings()) == []


def test_blank_lines_at_the_end_of_a_compressed_side_are_named(write_corpus):
    corpus = write_corpus("a", es=["x"], **{"en.gz": gzip.compress(b"a\n\n")})
    with pytest.raises(PreorderError, match=r"a\.en\.gz ends with 1 blank"):
        list(read_pairs(corpus, EN_ES))


def test_stems_keep_to_their_script(write_corpus):
    corpus = write_corpus("a.txt", eng=["door"], zh_CN=["门"], zh_TW=["門"])
    for code, word in [("zh-Hant", "門"), ("zh-Hans", "门"), ("zh", "门")]:
        assert list(read_pairs(corpus, Languages("en", code))) == [("door", word)]


def test_encoding_setting(write_corpus):
    stem = write_corpus("a", en="é\n".encode("utf-16"), es="ñ".encode("utf-16")).path
    assert list(read_pairs(Corpus(path=stem, encoding="utf-16"), EN_ES)) == [("é", "ñ")]


def test_all_config_mistakes_are_listed(write_corpus, monkeypatch):
    monkeypatch.setattr("preorder.corpus.checks.find_spec", lambda name: None)
    twice = write_corpus("twice", en=["a"], **{"en.gz": b""})
    train = [twice, Corpus(wheels=["nova"], encoding="utf-9"), Corpus(holdout=1)]
    sets = [Corpus(path="none.tsv", references=["none.txt"])]
    found = problems(train, sets, Languages("en", "ko"), TextSettings())
    expected = [
        "[ko]",
        "from train",
        "both exist",
        "twice.ko",
        "utf-9",
        "pinned",
        "none.txt",
        "none.tsv",
    ]
    assert all(part in message for part, message in zip(expected, found, strict=True))
    assert "not a language code" in problems([], [], Languages("english", "no"), TextSettings())[0]
    assert problems([], [], Languages("no", "ko"), TextSettings(pretokenized=True)) == []


@pytest.mark.parametrize("fields", [{}, {"path": "a", "holdout": 1}, {"url": "https://a/b"}])
def test_a_corpus_has_one_origin(fields):
    with pytest.raises(ValidationError):
        Corpus(**fields)


def test_snakefile_modules_are_light():
    code = "import sys, preorder.corpus.checks, preorder.corpus.exclusions; print(*sys.modules)"
    loaded = subprocess.check_output([sys.executable, "-c", code], text=True).split()
    assert {"numpy", "sacremoses", "pooch"}.isdisjoint(loaded)
