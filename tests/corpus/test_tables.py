import csv
import io
import random

import openpyxl
import pytest

from preorder.core.errors import PreorderError
from preorder.corpus.checks import problems
from preorder.corpus.formats.glossaries import read_terms
from preorder.corpus.languages import Languages
from preorder.corpus.reading import read_pairs
from preorder.corpus.settings import Corpus, TextSettings
from tests.commands import preorder

EN_JA = Languages("en", "ja")
PAIRS = [("I run, too.", "走る。"), ("null", "無")]
CREDIT = "CC-BY 2.0 (France) Attribution: tatoeba.org #1 (a) & #2 (b)"


def pairs_in(path, text=None, languages=EN_JA, **settings):
    if text is not None:
        path.write_bytes(text.encode())
    return list(read_pairs(Corpus(path=str(path), **settings), languages))


def workbook(path, **sheets):
    book = openpyxl.Workbook(write_only=True)
    for title, rows in sheets.items():
        sheet = book.create_sheet(title)
        for row in rows:
            sheet.append(row)
    book.save(path)
    return path


@pytest.mark.parametrize(
    ("name", "text"),
    [
        ("a.csv", '"I run, too.",走る。\nnull,無\n'),
        ("a.csv", "\ufeffI run, too.;走る。\r\nnull;無\r\n;\r\n"),
        ("a.csv", "sep=;\nI run, too.;走る。\nnull;無"),
        ("a.csv", 'en, ja\n"I run,\ntoo.", "走る。"\nnull, 無\n'),
        ("a.csv", "Phrases, 2024;;\n;;\nja;en;Comment\n走る。;I run, too.;a, b\n無;null\n"),
        ("a.txt", "I run, too.\t走る。\nnull\t無\n\n\n"),
        ("a.txt", f"I run, too.\t走る。\t{CREDIT}\nnull\t無\t{CREDIT}\n"),
        ("a.tsv", "1\tI run, too.\t77\t走る。\n2\tnull\t78\t無\n"),
        ("a.tsv", '"I run,\r\n\r\ntoo."\t走る。\r\nnull\t無\r\n'),
        ("a.tsv", 'ja\ten\tnote\n走る。\t"I run,\ntoo."\t"a\nb"\n無\tnull\t\n'),
        ("a.tsv", "\tI run, too.\t走る。\n\tnull\t無\n"),
    ],
)
def test_tables_read_as_the_clean_file(tmp_path, name, text):
    assert pairs_in(tmp_path / name, text) == PAIRS


@pytest.mark.parametrize(
    "header",
    [
        "Japanese\tEnglish",
        "JAPANESE \tenglish",
        "日本語\t英語",
        "jpn\teng",
        "ja-JP\ten_US",
        "Japanese (Japan)\tEnglish (US)",
        "Japanese [ja]\tEnglish (en-GB)",
        "text_ja\ttext_en",
        "Target (Japanese)\tEnglish (source)",
        "Target term\tSource term",
        "Translation\tEnglish",
        "Japanese\tTranslation",
    ],
)
def test_names_pick_the_columns_and_are_not_a_pair(tmp_path, header):
    assert pairs_in(tmp_path / "a.tsv", f"{header}\nボリューム\tvolume\n") == [
        ("volume", "ボリューム")
    ]


@pytest.mark.parametrize(
    "row", ["English\t英語", "Japanese\t日本語", "source\tソース", "no\tいいえ"]
)
def test_words_for_languages_can_be_a_pair(tmp_path, row):
    assert pairs_in(tmp_path / "a.tsv", row) == [tuple(row.split("\t"))]


def test_headers_keep_scripts_apart(tmp_path):
    text = "Chinese (Simplified),Traditional Chinese,English\n门,門,door\n"
    for code, word in [("zh_TW", "門"), ("zh", "门")]:
        assert pairs_in(tmp_path / "a.csv", text, Languages("en", code)) == [("door", word)]


@pytest.mark.parametrize(
    ("name", "text", "message"),
    [
        ("a.txt", "I run.\t走る。\tcredit\n", "line 1: found 3 columns of text .*`columns`"),
        ("a.csv", "a,b\nI run, too.,走る。\n", "line 2: found 3 columns"),
        ("a.csv", "a,b\n" * 200 + "c,d,e\n", "line 201: found 3 column"),
        ("a.csv", "a,b;c\n", "separated by ',' or by ';'"),
        ("a.csv", 'a,b\n"c,d\ne,f\n', "line 2: not valid CSV"),
        ("a.csv", "English,German\na,b\n", "has 'English', 'German', but the pair is en to ja"),
        ("a.csv", "en,ja,ja\na,b,c\n", "'ja', 'ja' could each be the ja column"),
        ("a.xlsx", "a,b\n", "not a readable workbook"),
    ],
    ids=lambda value: value[:20],
)
def test_what_is_ambiguous_is_named(tmp_path, name, text, message):
    with pytest.raises(PreorderError, match=message):
        pairs_in(tmp_path / name, text)


@pytest.mark.parametrize(
    ("header", "columns"),
    [("", [3, 1]), ("Japanese,x,English\n", [3, 1]), ("Back,Tags,Front\n", ["front", "Back"])],
)
def test_the_columns_setting(tmp_path, header, columns):
    text = f'{header}走る。,verb,"I run, too."\n無,noun,null\n'
    assert pairs_in(tmp_path / "a.csv", text, columns=columns) == PAIRS


def test_column_numbers_reach_a_step(tmp_path):
    (tmp_path / "a.csv").write_text("Hund,noun,dog\n")
    corpus = Corpus(path=str(tmp_path / "a.csv"), columns=[3, 1]).model_dump_json()
    codes = ["--source-language", "en", "--target-language", "de"]
    preorder("read-set", "--corpus", corpus, "--output", tmp_path / "set", *codes)
    assert (tmp_path / "set/source.txt").read_text() == "dog\n"


def test_mistakes_in_the_columns_setting(tmp_path):
    with pytest.raises(PreorderError, match=r"names back and side once.* has 'Front', 'Back'"):
        pairs_in(tmp_path / "a.tsv", "Front\tBack\n", columns=["Side", "Back"])
    for columns in ([1, 1], [0, 1], [1]):
        with pytest.raises(ValueError, match="two columns"):
            Corpus(path="a.tsv", columns=columns)
    (tmp_path / "a.tmx").touch()
    corpus = Corpus(path=str(tmp_path / "a.tmx"), columns=[1, 2])
    assert "not a table" in problems([corpus], [], Languages("en", "de"), TextSettings())[0]


def test_quotes_that_span_whole_rows_are_text(tmp_path):
    text = 'a\tb\n"One\t"Uno\ntwo"\tdos"\nc\t"d\ne"\tf\n'
    assert pairs_in(tmp_path / "a.tsv", text) == [
        tuple(line.split("\t")) for line in text.splitlines()
    ]


@pytest.mark.parametrize(("name", "separator"), [("a.csv", ","), ("a.csv", ";"), ("a.tsv", "\t")])
def test_whatever_a_spreadsheet_writes_comes_back(tmp_path, name, separator):
    draw = random.Random(0)
    pieces = ["a", "語", " b", ",", ";", '"', "\n", "'", "NA"]
    rows = [["x" + "".join(draw.choices(pieces, k=4)) + "y" for _ in "abc"] for _ in range(300)]
    csv.writer(text := io.StringIO(), delimiter=separator).writerows([["ja", "note", "en"], *rows])
    expected = [(" ".join(en.split()), " ".join(ja.split())) for ja, _, en in rows]
    assert pairs_in(tmp_path / name, text.getvalue()) == expected


def test_workbooks(tmp_path, caplog):
    rows = [
        ["Phrases"],
        [],
        ["Japanese", "English", "Note"],
        ["走る。", "I run,_x000D_\ntoo.", "x"],
    ]
    more = [["en", "ja"], ["null", "無"], [404, 404.0], ["alone"], ["bad", "#N/A"], [], [None, ""]]
    path = workbook(tmp_path / "a.xlsx", one=rows, notes=[["by", "us"]], two=more, empty=[])
    assert pairs_in(path) == [*PAIRS, ("404", "404"), ("alone", ""), ("bad", "")]
    assert "no header: notes" in caplog.text
    assert pairs_in(workbook(path, only=PAIRS)) == PAIRS
    with pytest.raises(PreorderError, match="has the sheets one, two"):
        pairs_in(workbook(path, one=PAIRS, two=PAIRS))


def test_notes_in_a_folder_are_not_its_corpus(tmp_path):
    (tmp_path / "_about.txt").write_text("About this list\n")
    (tmp_path / "jpn.txt").write_text("a\tb\n")
    assert pairs_in(tmp_path) == [("a", "b")]
    (tmp_path / "train.tsv").write_text("c\td\n")
    assert pairs_in(tmp_path) == [("c", "d")]


@pytest.mark.parametrize(
    ("segment", "expected"),
    [
        ('Line one<ph type="lb"/>Line two', "Line one Line two"),
        (r"one<ph>\line </ph>two", "one two"),
        (r'a <bpt i="1">{\b </bpt>bold<ept i="1">}</ept> word', "a <g1>bold</g1> word"),
        ('<bpt i="1">&lt;b></bpt>bold<ept i="1">&lt;/b></ept>', "<b>bold</b>"),
        ('<bpt i="1"/>a<bpt i="2"/>b<ept i="1"/>c<ept i="2"/>', "<g1>a<g2>b</g1>c</g2>"),
        ("Copy <ph>%s</ph> to <ph>{\\pict}</ph><ph/>", "Copy %s to <x1/><x2/>"),
        (r'Cats<ph type="fnote">{\footnote <sub>A note.</sub>}</ph> purr', "Cats<x1/> purr"),
        (r'<it pos="end">}</it>a <hi>term<ut>\i0</ut></hi>', "<x1/>a term<x2/>"),
    ],
)
def test_tmx_codes_are_atoms(tmp_path, segment, expected):
    assert pairs_in(tmp_path / "a.tmx", memory(segment, segment)) == [(expected, expected)]


def test_a_tmx_code_has_one_tag_on_both_sides(tmp_path):
    text = memory('<ph x="7"/>a<ph x="3"/>', '<ph x="3"/>b<ph x="7"/>')
    assert pairs_in(tmp_path / "a.tmx", text) == [("<x1/>a<x2/>", "<x2/>b<x1/>")]


def memory(english, japanese):
    return (
        f'<tmx><body><tu><tuv xml:lang="jpn"><seg>{japanese}</seg></tuv>'
        f'<tuv xml:lang="eng"><seg>{english}</seg></tuv></tu></body></tmx>'
    )


TBX_2008 = """<martif><text><body><termEntry>
<langSet xml:lang="en-US"><tig><term>volume</term></tig><tig><term>disk</term></tig></langSet>
<langSet xml:lang="ja"><tig><term>巻</term>
<termNote type="administrativeStatus">deprecatedTerm-admn-sts</termNote></tig>
<ntig><termGrp><term>ボリューム</term></termGrp></ntig></langSet></termEntry>
<termEntry><langSet xml:lang="en"><tig><term>alone</term></tig></langSet>
<langSet xml:lang="ja"><tig><term/></tig></langSet></termEntry></body></text></martif>"""
TBX_2019 = """<tbx xmlns="urn:iso:std:iso:30042:ed-2" xmlns:min="urn:min"><conceptEntry>
<langSec xml:lang="ja"><termSec><term>巻</term></termSec><termSec><term>ボリューム</term>
<min:administrativeStatus>preferredTerm-admn-sts</min:administrativeStatus></termSec></langSec>
<langSec xml:lang="en"><termSec><term>volume</term></termSec><termSec><term>disk</term></termSec>
</langSec></conceptEntry></tbx>"""
TERMS = [("volume", "ボリューム"), ("disk", "ボリューム")]


@pytest.mark.parametrize(
    ("name", "text"),
    [
        ("terms", "volume \tボリューム\n\ndisk\tボリューム\n"),
        ("terms.csv", "Japanese;English\nボリューム;volume\nボリューム;disk\n"),
        ("terms.tbx", TBX_2008),
        ("terms.tbx", TBX_2019),
    ],
    ids=["tsv", "csv", "tbx 2008", "tbx 2019"],
)
def test_glossaries(tmp_path, name, text):
    (tmp_path / name).write_bytes(text.encode())
    assert read_terms(tmp_path / name, EN_JA, "utf-8") == TERMS


def test_a_glossary_as_a_workbook_or_as_unicode_text(tmp_path):
    assert read_terms(workbook(tmp_path / "a.xlsx", terms=TERMS), EN_JA, "utf-8") == TERMS
    path = tmp_path / "a.txt"
    path.write_text("".join(f"{term}\t{other}\r\n" for term, other in TERMS), "utf-16")
    with pytest.raises(PreorderError, match=r"line 1: .*--glossary-encoding.*utf-16"):
        read_terms(path, EN_JA, "utf-8")
    assert read_terms(path, EN_JA, "utf-16") == TERMS
    with pytest.raises(PreorderError, match="'unicode' is not an encoding"):
        read_terms(path, EN_JA, "unicode")
