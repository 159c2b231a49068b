"""Each format that has a place for notes tells a filled entry's origin and confidence."""

import javaproperties
import polib
import pytest
from lxml import etree

from preorder.corpus.languages import Languages
from preorder.documents.filling import translate_file
from preorder.messages.message import Answer, Rating
from tests.documents.fakes import text_of

MACHINE, MEMORY = Rating("machine", 0.4321), Rating("memory", 1.0)
NOTE = "preorder: machine, confidence 0.43"


@pytest.mark.parametrize("newline", ["\n", "\r\n"])
def test_po_has_a_translators_comment_which_a_second_filling_replaces(newline):
    empty = '# own\n#: a.c:1\nmsgid "Open"\nmsgstr ""\n\nmsgid "Save"\nmsgstr ""\n'
    once = text_of("a.po", empty.replace("\n", newline), rating=MEMORY)
    twice = text_of("a.po", once.replace("OPEN", ""), rating=MACHINE)
    assert twice.count("\n") == twice.count(newline)
    found = [(each.tcomment, each.fuzzy) for each in polib.pofile(twice)]
    assert found == [(f"{NOTE}\nown", True), ("preorder: memory, confidence 1.00", True)]


def test_an_entry_of_several_forms_has_the_rating_of_its_worst():
    def translate(messages):
        return [Answer("x", MACHINE if each.count == 2 else MEMORY) for each in messages]

    content = b'msgid "File"\nmsgid_plural "Files"\nmsgstr[0] ""\n'
    assert (
        NOTE.encode() in translate_file("a.po", content, translate, Languages("en", "pl")).content
    )


@pytest.mark.parametrize(
    ("rating", "state"), [(MACHINE, "mt-suggestion"), (MEMORY, "leveraged-tm")]
)
@pytest.mark.parametrize("target", ["", "<target/>"])
def test_xliff_1_has_a_qualifier_and_a_note(rating, state, target):
    unit = f'<trans-unit id="1"><source>Open</source>{target}<note>own</note></trans-unit>'
    content = f'<xliff version="1.2"><file source-language="en"><body>{unit}</body></file></xliff>'
    (filled,) = etree.fromstring(text_of("a.xlf", content, rating=rating)).iter("trans-unit")
    assert [each.text for each in filled] == ["Open", "OPEN", str(rating), "own"]
    assert filled[1].get("state-qualifier") == state


@pytest.mark.parametrize("notes", ["", "<notes><note>own</note></notes>"])
def test_xliff_2_has_one_list_of_notes_before_a_units_segments(notes):
    segments = "<segment><source>Open</source></segment><segment><source>Save</source></segment>"
    content = (
        f'<xliff version="2.0" srcLang="en"><file><unit>{notes}{segments}</unit></file></xliff>'
    )
    (unit,) = etree.fromstring(text_of("a.xlf", content, rating=MACHINE)).iter("unit")
    assert [each.tag for each in unit] == ["notes", "segment", "segment"]
    assert [each.text for each in unit[0]][-2:] == [f"segment {n}: {MACHINE}" for n in (1, 2)]


@pytest.mark.parametrize(
    ("inside", "expected"),
    [
        ("", NOTE),
        ("<translation/>", NOTE),
        (
            "<translatorcomment>own\npreorder: memory, confidence 1.00</translatorcomment>",
            f"own\n{NOTE}",
        ),
    ],
)
def test_qt_has_a_translators_comment(inside, expected):
    content = f"<TS><context><message><source>Open</source>{inside}</message></context></TS>"
    (message,) = etree.fromstring(text_of("a.ts", content, rating=MACHINE)).iter("message")
    assert [each.text for each in message] == ["Open", expected, "OPEN"]


def test_android_and_properties_have_a_comment_before_the_entry():
    android = text_of(
        "a.xml", '<resources>\n <string name="a">Open</string>\n</resources>', rating=MACHINE
    )
    assert android.splitlines()[1:3] == [f" <!-- {NOTE} -->", ' <string name="a">OPEN</string>']
    properties = text_of("a.properties", "a=1\n  b=Open \\\n  now\n", rating=MACHINE)
    assert properties.splitlines()[1] == f"# {NOTE}"
    assert javaproperties.loads(properties) == {"a": "1", "b": "OPEN NOW"}
