"""Android's resources, JSON and .properties, and saving any file."""

import gzip
import json
import random

import javaproperties
import pytest
from lxml import etree

from preorder import PreorderError
from preorder.documents.saving import save_whole
from tests.documents.fakes import always, filled, seen, text_of


def resources(body):
    return f'<resources xmlns:xliff="urn:oasis:names:tc:xliff:document:1.2">\n{body}\n</resources>'


def string(text):
    return resources(f'<string name="a">{text}</string>')


@pytest.mark.parametrize(
    ("written", "meant"),
    [
        ("\n  Don\\'t\n  go\\n\\u00e9 ", "Don't go\né"),
        ('" it\'s  so "', " it's  so "),
        ("<![CDATA[<b>Bold</b>]]>", "<b>Bold</b>"),
        ("\\@home \\ud83d\\ude00\\ ", "@home 😀 "),
        (
            "<b>Hi</b> <xliff:g>%s</xliff:g> <xliff:g>Acme</xliff:g>",
            "<g1>Hi</g1> <g2>%s</g2> <x3/>",
        ),
    ],
)
def test_android_strings_are_read_as_android_does(written, meant):
    assert seen("a.xml", string(written))[0].text == meant


@pytest.mark.parametrize("text", ["@a", "?a", ' l\'a  "b"\\ ', "a\n\t<b> & \x01"])
def test_any_android_translation_is_read_back(text):
    done = text_of("a.xml", string("Open"), translate=always(text))
    assert seen("a.xml", done)[0].text == text


def test_android_resources_that_are_not_text_stay():
    body = (
        '<string name="a" translatable="false">Acme</string><!--note--><color name="b">red</color>'
        '<string-array name="c"><item>@string/name</item><item>{}</item><item/></string-array>'
    )
    assert text_of("a.xml", resources(body.format("Open"))) == resources(body.format("OPEN"))


@pytest.mark.parametrize(
    ("language", "wanted"),
    [
        ("pl", {"one": "ONE#1", "few": "%d ALL#2", "many": "%d ALL#5", "other": "%d ALL#0"}),
        ("ja", {"other": "%d ALL#2"}),
        ("xx", {"one": "ONE", "other": "%d ALL"}),
    ],
)
def test_plurals_get_the_targets_categories(language, wanted):
    items = '<item quantity="one">One</item><item quantity="other">%d all</item>'
    done = etree.fromstring(text_of("a.xml", resources(f"<plurals>{items}</plurals>"), language))
    assert {item.get("quantity"): item.text for item in done.iter("item")} == wanted
    done = text_of("a.json", '{"n_one": "One", "b": 1,\n "n_other": "%d all"}', language)
    assert json.loads(done) == {"b": 1} | {f"n_{name}": text for name, text in wanted.items()}


@pytest.mark.parametrize(
    "document",
    [
        '\ufeff{ "open" :"[open]",\r\n\t"n": [1.50, null,'
        ' "[say] \\"[this]\\"", {"key": "\\u00e9"}], "e":{}}',
        '{"title": {"message": "[open] $name$", "description": "note"}}',
        '{"a": {"message": "[open]", "description": "[this]"}, "b": "[say] $t(other) @:some.key"}',
        '{"$schema": "some", "title": "[open]", "@title": {"description": "note"}}',
        '{"one": "[open]", "three": "[say]", "other": "[this]"}',
        '["[open]"]',
    ],
)
def test_json_changes_only_in_its_messages(document):
    before = after = document
    for word in ("open", "say", "this"):
        before, after = before.replace(f"[{word}]", word), after.replace(f"[{word}]", word.upper())
    assert text_of("a.json", before) == after


def test_flutters_locale_is_checked_and_set():
    assert text_of("a.arb", '{"@@locale": "en", "a": "Open"}') == '{"@@locale": "pl", "a": "OPEN"}'
    with pytest.raises(PreorderError, match="from de, but"):
        filled("a.arb", '{"@@locale": "de"}')


def test_properties_keep_their_keys_and_comments():
    before = (
        "# note\r\n! a=b\r\n\r\n a\\ b : Open: \\\r\n   this\r\nsize=12\r\nkey Shut\\u00e9\r\nnone"
    )
    after = "# note\r\n! a=b\r\n\r\n a\\ b : OPEN: THIS\r\nsize=12\r\nkey SHUT\\u00c9\r\nnone"
    assert text_of("a.properties", before) == after
    assert text_of("a.properties", "a=café") == "a=CAFÉ"
    assert filled("a.properties", b"#\xe9\na=caf\xe9").content == b"#\xe9\na=CAF\\u00c9"


@pytest.mark.parametrize("text", ["=a", "  a\\:\n#", "ż😀\\"])
def test_any_property_is_read_back(text):
    done = text_of("a.properties", "a Open\nb=1", translate=always(text))
    assert javaproperties.loads(done) == {"a": text, "b": "1"}


def test_values_for_message_format_are_named_so():
    messages = seen("a.properties", "a=Open {0}\nb=Can''t open\nc=Can't")
    assert [message.syntax for message in messages] == ["java", "java", None]


@pytest.mark.parametrize(
    ("name", "content", "message"),
    [
        ("a.json", '{\n"a": "b",,}', "line 2: not valid JSON"),
        ("a.json", "[" * 300 + "]" * 300, "limit of 200"),
        ("a.json", "[" * 100_000, "limit of 200"),
        ("a.json", b'"\xe9"', "not utf-8 text"),
        ("a.properties", "a=b\nc=\\u12", "line 2: Invalid"),
        ("a.properties", "a=b".encode("utf-16"), "save it as UTF-8"),
    ],
    ids=lambda value: value[:12],
)
def test_bad_files_are_refused(name, content, message):
    with pytest.raises(PreorderError, match=message):
        filled(name, content)


def test_saving_follows_a_link_and_keeps_permissions(tmp_path):
    real, link = tmp_path / "real.po.gz", tmp_path / "link.po.gz"
    real.touch(0o600)
    link.symlink_to(real)
    save_whole(link, b"new")
    assert gzip.decompress(real.read_bytes()) == b"new"
    assert link.is_symlink() and real.stat().st_mode & 0o777 == 0o600


def test_a_failed_save_changes_nothing(tmp_path, monkeypatch):
    def fail(_):
        raise OSError("no space left")

    (tmp_path / "a.po").write_bytes(b"old")
    monkeypatch.setattr("os.fsync", fail)
    with pytest.raises(OSError, match="no space"):
        save_whole(tmp_path / "a.po", b"new")
    assert [file.read_bytes() for file in tmp_path.iterdir()] == [b"old"]


def test_properties_are_read_as_the_library_reads_them():
    parts = [
        "key",
        "word",
        " ",
        "\t",
        "=",
        ":",
        "#",
        "!",
        "\n",
        "\r\n",
        "\\\n",
        "\\\\",
        "\\ ",
        "\\=",
    ]
    choose = random.Random(0).choices
    for _ in range(1000):
        text = "".join(choose(parts, k=12)) + "end"
        done = text_of("a.properties", text, translate=always("new"))
        assert javaproperties.loads(done, list) == [
            (key, "new" if any(map(str.isalpha, value)) else value)
            for key, value in javaproperties.loads(text, list)
        ]
