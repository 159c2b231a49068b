import shutil
import subprocess

import polib
import pytest

from preorder import PreorderError, Translator
from tests.commands import preorder

CATALOG = r"""
msgid ""
msgstr ""
"Project-Id-Version: toy\n"
"PO-Revision-Date: 2020-01-01 00:00+0000\n"
"Last-Translator: none\n"
"Language-Team: none\n"
"Language: xx\n"
"MIME-Version: 1.0\n"
"Content-Type: text/plain; charset=ISO-8859-1\n"
"Content-Transfer-Encoding: 8bit\n"
"Plural-Forms: nplurals=3; plural=n%3;\n"

#. Already done
msgid "The cat sees the dog."
msgstr "Déjà"

#, c-format
msgid "\n  The dog follows the cat %s in the city %d.\nThe king helps 100%% of \"them\".\n"
msgstr ""

#, python-format
msgctxt "count"
msgid "The dog sees %(n)d cat."
msgid_plural "The dog sees %(n)d cats."
msgstr[0] ""
msgstr[1] ""

#~ msgid "Gone"
#~ msgstr ""
"""


@pytest.fixture
def catalog(tmp_path):
    (tmp_path / "xx.po").write_text(CATALOG, encoding="latin-1")
    return tmp_path / "xx.po"


def test_glossary_terms_are_forced_the_longest_first(model):
    terms = {"dog": "wan", "OLD dog": "rou ken", "cat": "nyan"}
    lines = ["The old dog sees the cat %s.", "The Dog sees the catalog."]
    first, second = Translator.load(model, glossary=terms).translate(lines)
    assert [first.count(part) for part in ("rou ken", "nyan", "%s", "wan", "godo")] == [
        1,
        1,
        1,
        0,
        0,
    ]
    assert [second.count(part) for part in ("wan", "catalog", "nyan")] == [1, 1, 0]


@pytest.mark.parametrize(
    ("text", "message"),
    [("dog\ta\nDog\tb\n", "'Dog' is both 'a' and 'b'"), ("dog\t\n", "lacks its other half")],
)
def test_an_ambiguous_glossary_is_refused(model, tmp_path, text, message):
    (tmp_path / "terms.tsv").write_text(text)
    with pytest.raises(PreorderError, match=f"terms.tsv: .*{message}"):
        Translator.load(model, glossary=tmp_path / "terms.tsv")


def test_empty_entries_are_filled_and_marked_fuzzy(model, catalog, tmp_path):
    (tmp_path / "terms.tsv").write_text("\ufeffsource\ttarget\r\nking\tousama\r\n")
    catalog.chmod(0o640)
    options = ["--output", catalog, "--glossary", tmp_path / "terms.tsv"]
    assert "2 translated, 0 left" in preorder("translate", model, "--po", catalog, *options).stderr
    assert catalog.stat().st_mode & 0o777 == 0o640
    done, lines, plural, gone = polib.pofile(str(catalog))
    assert (done.msgstr, done.fuzzy, done.comment, gone.msgstr) == (
        "Déjà",
        False,
        "Already done",
        "",
    )
    assert lines.fuzzy and plural.fuzzy
    assert lines.msgstr.startswith("\n  Godo ga") and "ousama" in lines.msgstr
    assert [form.count("%(n)d") for form in plural.msgstr_plural.values()] == [1, 1, 1]

    if not shutil.which("msgfmt"):
        pytest.skip("checking the catalog needs gettext's msgfmt")
    command = ["msgfmt", "--check", "--use-fuzzy", "--output-file", tmp_path / "xx.mo", catalog]
    assert subprocess.run(command, check=False).returncode == 0


def test_a_file_goes_to_standard_output_by_default(model, tmp_path):
    (tmp_path / "a.json").write_text('{"dog": "The dog sees the cat."}')
    printed = preorder("translate", model, "--file", tmp_path / "a.json").stdout
    (wanted,) = Translator.load(model).translate(["The dog sees the cat."])
    assert printed == f'{{"dog": "{wanted}"}}'
