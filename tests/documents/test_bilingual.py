"""XLIFF and Qt's .ts files, and what all XML formats share."""

import pytest
from lxml import etree

from preorder import PreorderError
from preorder.messages.message import Message
from tests.documents.fakes import always, filled, seen, text_of

MARK = 'state="needs-review-translation" state-qualifier="mt-suggestion"'
MARK_2 = 'state="translated" subState="preorder:needs-review"'


def first(body, target=' target-language="pl"'):
    return (
        "<!-- é --><xliff version='1.2' xmlns=\"urn:oasis:names:tc:xliff:document:1.2\">\r\n"
        f'<file source-language="en-US"{target}><body>{body}</body></file></xliff>'
    )


def second(body, target=' trgLang="pl"'):
    return f'<xliff version="2.0" srcLang="en"{target}><file id="f">{body}</file></xliff>'


def unit(source, rest="", attributes=""):
    return f'<trans-unit id="1"{attributes}>\n  <source>{source}</source>{rest}</trans-unit>'


def ts(body, language="pl_PL"):
    return f'<!DOCTYPE TS><TS language="{language}"><context><name>a</name>{body}</context></TS>'


@pytest.mark.parametrize(
    "target", ["", "<target/>", "<target >\n</target>", '<target state="new">Café &amp;</target>']
)
def test_a_missing_empty_or_copied_target_is_filled(target):
    done = text_of("a.xlf", first(unit("Café &amp;", f"\n  {target}" if target else "")))
    wanted = first(unit("Café &amp;", f"\n  <target {MARK}>CAFÉ &amp;</target>"))
    assert done == wanted
    assert filled("a.xlf", done).translated == 0


@pytest.mark.parametrize(
    "document",
    [
        first(unit("Open", "<target>Open</target>")),
        first(unit("Open", '<target state="new">Otwórz</target>')),
        first(unit("Open", '<target state="final"/>')),
        first(unit("Open", attributes=' translate="no"')),
        first(f'<group translate="no"><group>{unit("Open")}</group></group>'),
        second('<unit translate="no"><segment><source>Open</source></segment></unit>'),
        second("<unit><ignorable><source>Open</source></ignorable></unit>"),
    ],
)
def test_finished_and_protected_units_stay(document):
    assert text_of("a.xliff", document) == document


def test_inline_codes_go_with_their_words():
    bold = '<bpt id="1">&lt;b></bpt>{}<ept id="1">&lt;/b></ept>'
    name = '<mrk mtype="protected">Acme</mrk>'
    source = f'Use {bold.format("this")} <g id="2">now</g>, <ph id="3">%s</ph> {name} &lt;g1>'
    document = first(unit(source))
    assert (
        seen("a.xlf", document)[0].text == "Use <g2>this</g2> <g3>now</g3>, <g4>%s</g4> <x5/> <g1>"
    )
    done = text_of("a.xlf", document, translate=always("<g1><x5/><g4>%s</g4><g3>a<g2>b</g2></g3>"))
    assert f'>&lt;g1&gt;{name}<ph id="3">%s</ph><g id="2">a{bold.format("b")}</g></target>' in done


@pytest.mark.parametrize(
    ("translation", "reason"),
    [
        ("<g1>a</g1><x2/>", "did not each come back once"),
        ("<g1>a</g1><x2/><x3/><x3/>", "did not each come back once"),
        ("</g1>a<g1><x2/><x3/>", "badly nested"),
        ("<g1>a</g1><x3/><x2/>", "keep their order"),
        ("<g1>\x01</g1><x2/><x3/>", "control character"),
        (" ", "is empty"),
    ],
)
def test_a_unit_whose_codes_come_back_wrong_is_left(translation, reason):
    document = first(unit('<g id="1">Open</g><ex id="2"/><bx id="3"/>'))
    done = filled("a.xlf", document, translate=always(translation))
    assert done.content.decode() == document and reason in done.left[0]


def test_marked_segments_are_filled_one_by_one():
    marks = '<mrk mtype="seg" mid="1">{}</mrk> <mrk mtype="seg" mid="2">{}</mrk>'
    cut = f"<seg-source>{marks.format('One.', 'Two.')}</seg-source>"
    done = text_of("a.xlf", first(unit("One. Two.", cut)))
    assert f"{cut}\n  <target {MARK}>{marks.format('ONE.', 'TWO.')}</target>" in done
    begun = f"{cut}<target>{marks.format('Raz.', '')}</target>"
    assert marks.format("Raz.", "TWO.") in text_of("a.xlf", first(unit("One. Two.", begun)))


def test_a_converted_plural_gets_its_counts():
    group = f'<group restype="x-gettext-plurals">{unit("%d vote") + unit("%d votes") * 2}</group>'
    assert [message.count for message in seen("a.xlf", first(group))] == [1, 2, 5]


def test_xliff_2():
    text = '{} <pc id="1">{}</pc> <sm id="m" translate="no"/>Acme<em startRef="m"/><ph id="2"/>'
    source = f'<source xml:space="preserve">{text.format("Open", "this")}</source>'
    target = f'<target xml:space="preserve">{text.format("OPEN", "THIS")}</target>'
    done = text_of("a.xlf", second(f'<unit><segment state="initial">{source}</segment></unit>', ""))
    assert done == second(f"<unit><segment {MARK_2}>{source}{target}</segment></unit>")


def test_only_the_files_in_the_models_languages_are_filled():
    german = f'</body></file><file source-language="en" target-language="de"><body>{unit("Shut")}'
    assert [message.text for message in seen("a.xlf", first(unit("Open") + german))] == ["Open"]


def test_qt_messages():
    message = "<message>\n <source>&amp;Open %1</source>\n {}</message>".format
    stay = message("<translation>a</translation>") + message('<translation type="vanished"/>')
    stay += message('<translation type="unfinished">a</translation>')
    empty = message('<translation type="unfinished"/>') + message("<translation></translation>")
    done = message('<translation type="unfinished">&amp;OPEN %1</translation>')
    assert text_of("a.ts", ts(stay + empty)) == ts(stay + done * 2)
    assert seen("a.ts", ts(empty)) == [Message("&Open %1", "qt", None)]


@pytest.mark.parametrize(
    ("language", "given", "wanted"),
    [
        ("pl", "", ["%n FILE#1", "%n FILES#2", "%n FILES#5"]),
        (
            "pl",
            "<numerusform/><numerusform>pliki</numerusform>",
            ["%n FILE#1", "pliki", "%n FILES#5"],
        ),
        ("tr", "<numerusform/><numerusform/>", ["%n FILE#1"]),
        ("lv", "<numerusform/>", ["%n FILE#1", "%n FILES#2", "%n FILES#0"]),
    ],
)
def test_qt_has_its_own_plural_forms(language, given, wanted):
    body = f'<message numerus="yes"><source>%n file(s)</source><translation>{given}</translation>'
    done = etree.fromstring(text_of("a.ts", ts(f"{body}</message>", language), language))
    assert done.xpath("//translation[@type='unfinished']/numerusform/text()") == wanted


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16", "iso-8859-1"])
def test_the_encoding_stays(encoding):
    start = f'<?xml version="1.0" encoding="{encoding.removesuffix("-sig")}"?>'
    done = filled("a.xlf", (start + first(unit("é"))).encode(encoding), translate=always("ż𐐀"))
    wanted = start + first(unit("é", f"\n  <target {MARK}>ż𐐀</target>"))
    assert done.content == wanted.encode(encoding, "xmlcharrefreplace")


def test_entities_are_neither_read_nor_expanded(tmp_path):
    (tmp_path / "other").write_text("private")
    start = f'<!DOCTYPE xliff [<!ENTITY a SYSTEM "{tmp_path}/other"><!ENTITY b "<g>Acme</g>">]>'
    document = start + first(unit("Open &a; &b;"))
    assert seen("a.xlf", document)[0].text == "Open <x1/> <x2/>"
    assert ">OPEN &a; &b;</target>" in text_of("a.xlf", document)


@pytest.mark.parametrize(
    ("name", "content", "message"),
    [
        ("a.xlf", first("", ' target-language="de"'), "from en-US into de, but"),
        ("a.xlf", second("").replace('"en"', '"fr"'), "from fr into pl, but"),
        ("a.ts", ts("", "de"), "into de, but"),
        ("a.ts", "const a = 1;", "line 1: not valid XML"),
        ("a.xml", "<project/>", "starts with <project>, where its format has <resources>"),
        ("a.xlf", first("<group>" * 5000), "limit of 200"),
        ("a.docx", "a", r"must end in one of \.po"),
    ],
    ids=lambda value: value[:12],
)
def test_bad_files_are_refused(name, content, message):
    with pytest.raises(PreorderError, match=message):
        filled(name, content)
