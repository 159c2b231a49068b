"""Gettext, XLIFF and Qt files as corpora."""

import shutil
import subprocess

import pytest

from preorder.core.errors import PreorderError
from preorder.corpus.languages import Languages
from preorder.corpus.reading import read_pairs
from preorder.corpus.settings import Corpus
from tests.documents.fakes import text_of

VOTES = 'msgid "%(count)s vote"\nmsgid_plural "%(count)s votes"\n'
POLISH = ["głos", "głosy", "głosów"]
XLIFF_1 = """<xliff version="1.2"><file source-language="en" target-language="pl-PL"><body>
<trans-unit><source>Open <g id="1">it</g></source><target><g id="1">To</g>
 otwórz</target><alt-trans><target>no</target></alt-trans></trans-unit>
<trans-unit><source>Draft</source><target state="needs-translation">no</target></trans-unit>
<trans-unit translate="no"><source>Acme</source><target>Acme</target></trans-unit>
<trans-unit><source>Empty</source></trans-unit></body></file></xliff>"""
XLIFF_2 = """<xliff version="2.0" srcLang="en" trgLang="pl"><file><unit>
<segment><source>Open <pc id="1">it</pc></source><target><pc id="1">To</pc> otwórz</target>
</segment><segment state="initial"><source>Draft</source><target>no</target></segment>
<segment><source>Empty</source></segment></unit></file></xliff>"""
QT = """<TS language="pl"><context>
<message><source>Open</source><translation>Otwórz</translation></message>
<message><source>Empty</source><translation type="unfinished"/></message>
<message><source>Gone</source><translation type="vanished">no</translation></message>
<message numerus="yes"><source>%n vote(s)</source><translation><numerusform>%n głos</numerusform>
<numerusform>%n głosy</numerusform><numerusform>%n głosów</numerusform></translation></message>
</context></TS>"""
VOTE_PAIRS = [("1 vote", "1 głos"), ("2 votes", "2 głosy"), ("5 votes", "5 głosów")]


def pairs_in(path, content=None, source="en", target="pl"):
    if content:
        path.write_text(content)
    return list(read_pairs(Corpus(path=str(path)), Languages(source, target)))


def votes(words):
    return VOTES + "".join(f'msgstr[{k}] "%(count)s {word}"\n' for k, word in enumerate(words))


def test_each_plural_form_is_a_pair(tmp_path):
    assert pairs_in(tmp_path / "a.po", votes(POLISH)) == VOTE_PAIRS
    japanese = pairs_in(tmp_path / "a.po", votes(["票"]), target="ja")
    assert japanese == [("1 vote", "1 票"), ("2 votes", "2 票")]


def test_a_form_that_no_whole_number_takes_is_not_learnt(tmp_path):
    header = 'msgid ""\nmsgstr "Plural-Forms: nplurals=4; plural=n==1 ? 0 : n>1 && n<5 ? 1 : 2;"\n'
    assert pairs_in(tmp_path / "a.po", header + votes([*POLISH, "głosu"])) == VOTE_PAIRS


def test_contexts_and_forms_are_kept_apart_between_two_languages(tmp_path):
    both = 'msgctxt "verb"\nmsgid "Open"\nmsgstr "{}"\nmsgctxt "state"\nmsgid "Open"\nmsgstr "{}"\n'
    (tmp_path / "de.po").write_text(both.format("Öffnen", "Offen") + votes(["Stimme", "Stimmen"]))
    (tmp_path / "pl.po").write_text(both.format("Otwórz", "Otwarty") + votes(POLISH))
    assert pairs_in(tmp_path, source="de") == [
        ("Öffnen", "Otwórz"),
        ("Offen", "Otwarty"),
        ("1 Stimme", "1 głos"),
        ("2 Stimmen", "2 głosy"),
        ("5 Stimmen", "5 głosów"),
    ]


def test_comments_need_no_space(tmp_path):
    text = '#comment\n#-----\n#,fuzzy\nmsgid "a"\nmsgstr "b"\n#.note\nmsgid "c"\nmsgstr "d"\n'
    assert pairs_in(tmp_path / "a.po", text) == [("c", "d")]


@pytest.mark.skipif(not shutil.which("msgfmt"), reason="needs gettext's msgfmt")
@pytest.mark.parametrize("order", ["big", "little"])
def test_a_compiled_catalog_is_read_whole(tmp_path, order):
    text = 'msgid ""\nmsgstr "Content-Type: text/plain; charset=UTF-8\\n"\n' + votes(POLISH)
    text += '#, c-format\nmsgctxt "a"\nmsgid "%<PRIu64> of %d"\nmsgstr "%<PRIu64> z %Id"\n'
    wanted = pairs_in(tmp_path / "a.po", text)
    subprocess.run(["msgfmt", f"--endianness={order}", "a.po"], cwd=tmp_path, check=True)
    assert pairs_in(tmp_path / "messages.mo") == wanted and len(wanted) == 4


@pytest.mark.parametrize(
    ("name", "content", "wanted"),
    [
        ("a.xlf", XLIFF_1, [("Open <g1>it</g1>", "<g1>To</g1> otwórz")]),
        ("a.xliff", XLIFF_2, [("Open <g1>it</g1>", "<g1>To</g1> otwórz")]),
        ("a.ts", QT, [("Open", "Otwórz"), *VOTE_PAIRS]),
    ],
    ids=["XLIFF 1.2", "XLIFF 2.0", "Qt"],
)
def test_only_finished_units_are_learnt_and_never_our_own(tmp_path, name, content, wanted):
    assert pairs_in(tmp_path / name, content) == wanted
    assert "EMPTY" in (done := text_of(name, content))
    assert pairs_in(tmp_path / name, done) == wanted
    assert pairs_in(tmp_path / name, source="pl", target="en") == [pair[::-1] for pair in wanted]
    with pytest.raises(PreorderError, match=r"into pl.*, but the pair is en-de"):
        pairs_in(tmp_path / name, target="de")
