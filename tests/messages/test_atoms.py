"""What a bare line holds besides words."""

import pytest

from preorder.corpus.processor import TextProcessor
from preorder.corpus.tokenizers.base import Tokenizer
from preorder.messages.atoms import find_atoms
from preorder.messages.counts import with_count
from preorder.messages.message import Message
from preorder.messages.patterns import fields_in_order

PLAIN = TextProcessor("en", "en")

FIELDS = r"""
    %s %d %5.2f %(name)s %(size).2f %1$s %% %1 %L2 %n %m %'d %jd %Lf %lu %-10s %.*s %<PRIu64> %@
    %Y-%m-%d %m/%d/%y %H:%M:%S %-d %<name>s %{name} %APPDATA% {} {0} {a.b!r:>5} {0,number,integer}
    {0,-10} {user-name} {x:{width}} {{name}} ${HOME} $HOME $(CC) [X4X] %s/%s
""".split()
FIELDS += ["{{count, number}}", "{{ a | upper }}", "{% if a %}", "{ $name }", "{0, date, short}"]
LITERALS = r"""
    /etc/default/settings ~/.config/app ./run.sh docs/index.md /var/log/%s.log C:\Users\admin\a.txt
    C:\\Users\\admin\\image.txt \\server\share HKEY_CURRENT_USER\Software --dry-run --size=10 -v
    Ctrl+S Ctrl+Shift+F5 Ctrl-C example.com example.com/docs josé@example.com www.example.org
    https://example.com/wiki/東京 https://example.org/a_(b)?c=1&d=%20e#f ssh://host:22 config.yaml
    *.po host_name __init__ MAX_SIZE os.path.join run() std::vector getValue 2024-03-01 19:30
    2024-03-01T19:30:00Z 01/03/2024 1.2.3 192.168.0.1/24 1/2 0x1F &nbsp;
    ⟦value⟧ 👨‍👩‍👧 🇯🇵 :func:`open`
""".split()
LITERALS += ["`git log -p`", "``a ` b``", r"C:\Program Files\App", "<code>rm -r</code>"]
LITERALS += ["<bugs@example.org>", "<https://example.org>", "<...>", "<%s>", "*.*.tags"]
TAGS = ["<button disabled>", "<a %(attrs)s>", "<!-- a > b -->", '<a\n href="x>y">', "<br/>", "<1/>"]
TAGS += ["<img src='a.png' />", '<i class="icon"></i>', "\x1b[1m"]


def atoms(text, syntax=None):
    return [atom.text for _, atom in find_atoms(text, syntax)]


@pytest.mark.parametrize("atom", [*FIELDS, *LITERALS, *TAGS])
@pytest.mark.parametrize("line", ["Use {} now", "See ({}).", "{}", 'Try "{}", or wait'])
def test_an_atom_is_found_whole(line, atom):
    assert atoms(line.replace("{}", atom)) == [atom]


@pytest.mark.parametrize(
    "line",
    [
        "50% done, 100%sure and 5 % more",
        "Read and/or write, e.g. at 5 p.m. in the U.S. etc.",
        "A well-known iPhone - or McDonald's - costs $5, or 1,000.50 or 1.000.000",
        "If a < b and c > d, then 2 * 3 * 4 = -24",
        "It ended.The years 1543-1616 [citation needed] (see) follow",
        "Use `this' and `that' on a Shift-reduce parser",
    ],
)
def test_prose_has_none(line):
    assert atoms(line) == []


def test_a_bare_scheme_is_a_link():
    assert atoms("ftp:// or ftps://") == ["ftp://", "ftps://"]


def test_a_files_syntax_decides_what_a_percent_sign_is():
    assert atoms("Add 5% d or %1s", "c") == ["% d", "%1s"]
    assert atoms("Add 5% d or %1s", "qt") == ["%1"]


def test_only_unnamed_fields_go_by_their_places():
    assert fields_in_order("%s %% %(a)s %1$s %1 %n %m {} {0} {:d} %5d") == [
        "%s",
        "{}",
        "{:d}",
        "%5d",
    ]


@pytest.mark.parametrize(
    ("opening", "closing"),
    [
        ('<a href="/x">', "</a>"),
        ("<0>", "</0>"),
        ("**", "**"),
        ("*", "*"),
        ("_", "_"),
        ("~~", "~~"),
        ("[", "](docs/index.md)"),
        ("[", "][guide]"),
        (":guilabel:`", "`"),
        (":ref:`", " <label>`"),
        ("`", " <https://example.org>`_"),
        ("\u2068", "\u2069"),
    ],
)
def test_a_span_has_two_ends_around_text(opening, closing):
    sentence = PLAIN.read(f"Read {opening}the %s guide{closing} now.")
    assert sentence.spans == {1: 5}
    assert [atom.text for atom in sentence.atoms.values()] == [opening, "%s", closing]
    assert sentence.words[2:5] == ["the", "⟦value⟧", "guide"]


def test_spans_nest_and_other_ends_stay_alone():
    assert PLAIN.read("<b>a <i>b</b> c</i> **d [e](f) g**").spans == {0: 4, 7: 13, 9: 11}


@pytest.mark.parametrize(
    ("line", "words"),
    [
        ("_Command:", "Command :"),
        ("De&lete", "Delete"),
        ("Save _As…", "Save As …"),
        ("E_xit", "Exit"),
        ("Show _hidden files", "Show hidden files"),
        ("Zoom o_ut", "Zoom out"),
        ("_Open %(file_name)s", "Open ⟦value⟧"),
        ("Open (&O)", "Open"),
    ],
)
def test_an_accelerator_is_taken_out(line, words):
    found = Tokenizer("en")(line, None, {"out"}.__contains__)
    assert found.accelerator
    assert " ".join(found.masked()) == words


@pytest.mark.parametrize(
    "line",
    [
        "R&D and Q&A",
        "AT&T",
        "Drag & drop",
        "Invalid host_name",
        "_id is not set.",
        "a &amp; b",
        "See https://example.org/?a=1&b=2",
        "Use _this_ one",
        "_Open or _Close",
    ],
)
def test_other_marks_are_no_accelerators(line):
    assert not Tokenizer("en")(line, None, {"host", "name", "hostname"}.__contains__).accelerator


def test_the_count_of_a_plural_is_a_number_to_the_models():
    source, target = "%(user)s has %(count)s votes", "%(user)s ma %(count)s głosów"
    assert with_count(source, target, 5) == ("%(user)s has 5 votes", "%(user)s ma 5 głosów")
    assert with_count("%d vote", "jeden głos", 1) == ("%d vote", "jeden głos")
    assert PLAIN.read(Message(source, "python", 5)).words == ["⟦value⟧", "has", "5", "votes"]
