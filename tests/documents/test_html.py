import random

import pytest

from preorder import PreorderError
from preorder.corpus.languages import Languages
from preorder.documents.html import translate_html
from tests.documents.fakes import always, answering, filled, seen, shout, text_of


@pytest.mark.parametrize(
    "wanted",
    [
        "<!DOCTYPE html>\n<title>OPEN</title><style>p {color: red}</style><P Class=note>\n OPEN\n",
        "<script>if (a<b) say('<p>this</p>')</script>OPEN<!-- this -->",
        "OPEN <code>this <b>file</b></code> NOW<pre>this</pre><svg><text>this</text></svg>",
        '<p translate="no">this<p>OPEN<ul><li class="a notranslate">this<li>OPEN</ul>',
        '<div translate=no>this <img alt=this><b translate="yes">OPEN</b></div>',
        "<table><tr><td translate=no>this<tr><td>OPEN</table>",
        'OPEN <span translate="no" id="5">this</span> <i lang="fr">voilà</i>',
        'OPEN <a href="/this?a&b" title="OPEN NOW">NOW <img alt="OPEN" src=this></a>',
        '<meta name="description" content="OPEN"><input type=submit name=this value=this>',
        "<textarea>this</textarea>OPEN &lt;b&gt; &amp;&nbsp;NOW<![this]><a href='this",
    ],
)
def test_only_the_words_change(wanted):
    given = wanted.replace("OPEN", "open").replace("NOW", "now")
    assert translate_html([given, ""], answering(shout), Languages("en", "pl")) == [wanted, ""]


@pytest.mark.parametrize(
    ("page", "messages"),
    [
        (
            "<ul><li>One<li>Two</ul><td>Three</td>Four<br>Five",
            ["One", "Two", "Three", "Four", "Five"],
        ),
        ("Use\n  the <b>Delete</b> <kbd>key</kbd>&hellip;", ["Use the <g1>Delete</g1> <x2/>…"]),
        ('<a href="/">Home</a> | <a><b>About</b> us</a>', ["Home", "<g1>About</g1> us"]),
        ("One <a>two<div>three</div></a> <b>a <i>b</b> c", ["One", "two", "three", "a", "b", "c"]),
        ("R&D", ["R&D"]),
    ],
)
def test_words_stay_in_their_block(page, messages):
    assert [message.text for message in seen("a.html", page)] == messages


def test_tags_move_with_their_words_and_text_stays_text():
    done = translate_html(["Use <b class=a>this</b>"], answering(always("<g1>a</g1> <script>")))
    assert done == ["<b class=a>a</b> &lt;script&gt;"]
    assert translate_html(["<img alt='Open'>"], answering(always('"><'))) == [
        '<img alt="&quot;&gt;&lt;">'
    ]
    assert translate_html(["Use <b>this</b>"], answering(always("a"))) == ["Use <b>this</b>"]


def test_a_page_keeps_its_encoding_and_gets_its_language():
    page = '<html lang="{}"><meta charset="iso-8859-1"><!--é-->{}'
    done = filled("a.htm", page.format("en", "Open").encode("latin-1"), translate=always("ż"))
    assert done.content == page.format("pl", "&#380;").encode("latin-1")
    assert text_of("a.html", "\ufeffOpen") == "\ufeffOPEN"
    with pytest.raises(PreorderError, match="from de, but"):
        filled("a.html", '<html lang="de">')


def test_any_tag_soup_changes_only_in_its_words():
    parts = (
        "<b> </b> <i> </i> <p> </p> <br> <li> <code> </code> <!--a--> <img> <a/> word 12".split()
    )
    parts += [" word ", "<a translate=no>", "</a>", "<u translate=yes>", "</u>", "</>"]
    choose = random.Random(0).choices
    pages = ["".join(choose(parts, k=12)) for _ in range(1000)]
    done = translate_html(pages, answering(shout))
    assert done != pages
    for page, translated in zip(pages, done, strict=True):
        assert translated.lower().replace("</>", "").split() == page.replace("</>", "").split()
