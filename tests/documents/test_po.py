import shutil
import subprocess

import polib
import pytest

from preorder import PreorderError
from preorder.corpus.formats.po import parse_po
from preorder.messages.message import Message
from tests.documents.fakes import always, filled, seen, text_of

POLISH = "nplurals=3; plural=n==1 ? 0 : n%10>=2 && n%10<=4 && (n%100<12 || n%100>14) ? 1 : 2;"
RUSSIAN = "nplurals=3; plural=n%10==1 && n%100!=11 ? 0 : n%10>=2 && n%10<=4 && n/10%10!=1 ? 1 : 2;"
EMPTY, FILLED = 'msgid "Open"\nmsgstr ""\n', '#, fuzzy\nmsgid "Open"\nmsgstr "OPEN"\n'
VOTES = 'msgid "%(count)s vote"\nmsgid_plural "%(count)s votes"\n'
TEMPLATE = r"""#, fuzzy
msgid ""
msgstr ""
"Language: \n"
"Content-Type: text/plain; charset=CHARSET\n"
"Plural-Forms: nplurals=INTEGER; plural=EXPRESSION;\n"

"""


def header(language="pl", charset="UTF-8", rule=POLISH):
    return (
        f'msgid ""\nmsgstr "Language: {language}\\n"\n'
        f'"Content-Type: text/plain; charset={charset}\\n"\n"Plural-Forms: {rule}\\n"\n\n'
    )


def forms(*texts):
    return "".join(f'msgstr[{index}] "{text}"\n' for index, text in enumerate(texts))


@pytest.mark.parametrize("newline", ["\n", "\r\n", "\r"])
@pytest.mark.parametrize(
    ("charset", "word"),
    [("UTF-8", "żółć"), ("ISO-8859-2", "żółć"), ("SHIFT_JIS", "ソ表"), ("BIG5", "功")],
)
def test_all_else_keeps_its_bytes(charset, word, newline):
    finished = (
        f'#comment {word}\n#-----\n#: a.c:1\nmsgid  "\\033[1m\\a" "b"\n"c"\n'
        f' msgstr\n"\\x1b{word}"\n\n\n'
        '#,fuzzy\nmsgid "Guess" msgstr "x"\n#, fuzzy\n#~ msgid "Old"\n#~ msgstr ""\n\n'
        'msgid "translator-credits"\nmsgstr ""\n'
    )
    before, after = (
        (header(charset=charset) + finished + entry + "# end")
        .replace("\n", newline)
        .encode(charset)
        for entry in (EMPTY, FILLED)
    )
    assert filled("a.po", before) == (after, 1, [])
    assert filled("a.po", after) == (after, 0, [])


def test_bytes_that_do_not_decode_and_encode_alike_stay():
    start = header(charset="CP932").encode() + b"# \x87\x90 \x81\n"
    assert filled("a.po", start + EMPTY.encode()).content == start + FILLED.encode()


@pytest.mark.parametrize(
    ("before", "after"),
    [
        ("#, c-format\n", "#, fuzzy, c-format\n"),
        ("#,fuzzy\n", "#,fuzzy\n"),
        ('#: a.c\n#| msgid "a"\nmsgctxt ""\n', '#: a.c\n#, fuzzy\n#| msgid "a"\nmsgctxt ""\n'),
    ],
)
def test_the_mark_goes_where_gettext_puts_it(before, after):
    wanted = header() + after + FILLED.removeprefix("#, fuzzy\n")
    assert text_of("a.po", "\ufeff" + header() + before + EMPTY) == "\ufeff" + wanted


def test_a_message_is_given_whole_with_its_syntax():
    entry = '#, no-c-format, python-format\nmsgid "a\\tb\\n"\n"c \\303" "\\251\\033"\nmsgstr ""\n'
    assert seen("a.po", header() + entry) == [Message("a\tb\nc é\x1b", "python", None)]


def test_any_translation_is_read_back():
    text = ' "a\\b"\t\x1b1\a\r\n' + "ż \\ word " * 30 + "\n\nend "
    done = filled("a.po", header() + EMPTY, translate=always(text)).content
    assert parse_po(done, "a.po")[1].entries[1].translations == [text]
    assert max(map(len, done.decode().partition("fuzzy")[2].split("\n"))) <= 79


@pytest.mark.parametrize("slots", [1, 2, 3, 4])
def test_each_plural_form_is_filled_for_its_number(slots):
    wanted = forms("%(count)s VOTE#1", "%(count)s VOTES#2", "%(count)s VOTES#5")
    done = text_of("a.po", header() + VOTES + forms(*[""] * slots))
    assert done == f"{header()}#, fuzzy\n{VOTES}{wanted}"


def test_only_the_empty_forms_are_filled():
    done = text_of("a.po", header() + VOTES + forms("głos", "", "głosów"))
    assert done == f"{header()}#, fuzzy\n{VOTES}" + forms("głos", "%(count)s VOTES#2", "głosów")


def test_a_form_that_serves_21_keeps_the_count():
    entry = 'msgid "One file"\nmsgid_plural "%d files"\n' + forms("")
    assert seen("a.po", header("ru", rule=RUSSIAN) + entry, "ru")[0] == Message(
        "%d files", None, 21
    )
    assert seen("a.po", header() + entry)[0] == Message("One file", None, 1)


@pytest.mark.parametrize("start", [TEMPLATE, ""])
def test_a_template_becomes_a_catalog(tmp_path, start):
    template = f"{start}#, python-format\n{VOTES}{forms('', '')}"
    done = text_of("a.pot", template, translate=always("%(count)s głos"))
    catalog = polib.pofile(done)
    assert (catalog.metadata["Language"], len(catalog[0].msgstr_plural)) == ("pl", 3)
    if not shutil.which("msgfmt"):
        pytest.skip("checking the catalog needs gettext's msgfmt")
    command = ["msgfmt", "--check", "--use-fuzzy", "--output-file", tmp_path / "a.mo", "-"]
    subprocess.run(command, input=done.encode(), check=True)


def test_what_cannot_be_written_is_left_and_named():
    latin = (header(charset="ISO-8859-1") + "# é\n" + EMPTY).encode("latin-1")
    assert filled("a.po", latin, translate=always("ż")) == (
        latin,
        0,
        ["line 7: iso8859-1 cannot write 'ż': convert the file to UTF-8"],
    )
    done = filled("a.po", EMPTY + VOTES + forms(""), "xx")
    assert (done.translated, done.left) == (1, ["line 3: the header has no valid Plural-Forms"])


def test_an_ascii_catalog_becomes_utf_8():
    done = text_of("a.po", header(charset="ASCII") + EMPTY, translate=always("ż"))
    assert "charset=UTF-8" in done and 'msgstr "ż"' in done


def test_scripts_are_not_mixed_up():
    assert filled("a.po", header("sr@latin") + EMPTY, "sr-Latn").translated == 1
    with pytest.raises(PreorderError, match="into sr@latin, but the model translates from en"):
        filled("a.po", header("sr@latin") + EMPTY, "sr")


@pytest.mark.parametrize(
    ("content", "message"),
    [
        (b'msgid "a\nmsgstr ""', "line 1: not a valid"),
        (b'msgid "a"\nmsgid "b"', "line 2: .* expected msgid_plural or msgstr"),
        (b'\nmsgid "a"\n', "line 2: .* no msgstr"),
        (VOTES + 'msgstr[1] ""', r"line 3: .* expected msgstr\[0\]"),
        (EMPTY.encode("utf-16"), "save it as UTF-8"),
        (header(charset="nonsense"), "unknown charset"),
        (b"", "is empty"),
    ],
)
def test_bad_catalogs_are_refused(content, message):
    with pytest.raises(PreorderError, match=message):
        filled("a.po", content)
