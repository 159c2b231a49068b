"""What every kind of system keeps, on messages composed of all that a message can hold."""

import random
import re

import pytest

from preorder import Reorderer, Translator
from preorder.messages.characters import normalized, visible
from preorder.messages.message import Message
from preorder.model import finishing
from tests.messages.test_atoms import FIELDS, LITERALS
from tests.toy_project import ADJECTIVES, NOUNS, PLACES, VERBS, foreign

SYSTEMS = """baseline rules linear neural contextual contextual-tree neural-lattice
    contextual-lattice patterns patterns-classes ngram-graph-pos""".split()
IN_ORDER = ["%s", "%d", "{}", "%5.2f", "%lu"]
FREE = [
    atom for atom in [*FIELDS, *LITERALS, "<img src='a b'/>"] if not re.search(r"^%|\{\}|%s", atom)
]
ENDS = [
    ("<b>", "</b>"),
    ('<a href="/x y">', "</a>"),
    ("<0>", "</0>"),
    ("**", "**"),
    ("\u2068", "\u2069"),
]


class Composed:
    """A sentence of the toy language whose content words, atoms and ends are all distinct."""

    def __init__(self, chance):
        self.chance, self.atoms, self.spans = chance, [], []
        self.nouns, self.adjectives = chance.sample(NOUNS, 2), chance.sample(ADJECTIVES, 2)
        self.ends, self.in_order = chance.sample(ENDS, 3), chance.sample(IN_ORDER, 3)
        self.numbers = list(map(str, chance.sample(range(1000, 9000), 3)))
        self.free = chance.sample(FREE, 3)
        first = self.thing(["the", self.adjectives[0], self.nouns[0]])
        rest = [chance.choice(VERBS), *self.thing(["the", self.adjectives[1], self.nouns[1]])]
        rest = self.wrapped(rest) + self.thing(["in", "the", chance.choice(PLACES)])
        self.text = " ".join([*first, *rest]) + "."

    def thing(self, words):
        if kind := self.chance.choice(
            [None, self.in_order, self.in_order, self.numbers, self.free]
        ):
            self.atoms.append(kind.pop())
            words = [*words, self.atoms[-1]]
        start = self.chance.randrange(len(words))
        return [*words[:start], *self.wrapped(words[start:])]

    def wrapped(self, words):
        if (
            not self.ends
            or self.chance.random() < 0.5
            or not words[0][0].isalpha()
            or not words[-1][-1].isalpha()
        ):
            return words
        opening, closing = self.ends.pop()
        self.spans.append((opening, closing, " ".join(words)))
        return [opening + " ".join(words) + closing]

    def check(self, output):
        for atom in self.atoms:
            assert output.count(atom) == self.text.count(atom)
        in_order = [atom for atom in self.atoms if atom in IN_ORDER]
        assert sorted(in_order, key=output.index) == in_order
        for opening, closing, inside in self.spans:
            start = output.index(opening) + len(opening)
            held = output[start : output.index(closing, start)].lower()
            for word in [*self.nouns, *self.adjectives]:
                is_inside = bool(re.search(rf"\b{word}\b", inside))
                assert bool(re.search(rf"\b{foreign(word)}\b", held)) == is_inside
            assert all((atom.lower() in held) == (atom in inside) for atom in self.atoms)


@pytest.fixture
def no_second_tries(monkeypatch):
    """So that a first translation must be right by construction, without the check's help."""

    def refuse(*_):
        raise AssertionError("a translation failed the check")

    monkeypatch.setattr(finishing.DecoderInput, "take", refuse)


def check_all(translator, seed):
    chance = random.Random(seed)
    messages = [Composed(chance) for _ in range(60)]
    lines = [message.text for message in messages]
    for message, (best,), text in zip(
        messages, translator.nbest(lines), translator.translate(lines), strict=True
    ):
        assert best.text == text
        assert sorted(at for phrase in best.phrases for at in phrase.source) == list(
            range(len(best.source))
        )
        try:
            message.check(text)
        except (AssertionError, ValueError) as error:
            raise AssertionError(f"{message.text} -> {text}") from error


@pytest.mark.usefixtures("no_second_tries")
@pytest.mark.parametrize("system", SYSTEMS)
def test_a_released_model_of_each_kind_keeps_everything(released, system):
    check_all(Translator.load(released / system, threads=1), system)


@pytest.mark.usefixtures("no_second_tries")
@pytest.mark.parametrize(("system", "limit"), [("baseline", 10), ("neural", 0), ("neural", 6)])
def test_a_new_model_keeps_everything(built, system, limit):
    model = built / "results/en-xx" / system / "model"
    check_all(Translator.load(model, distortion_limit=limit, stack_size=5), limit)


@pytest.fixture(scope="module")
def translator(released):
    return Translator.load(released / "contextual-lattice", threads=1)


def test_a_failing_output_is_never_returned(translator, monkeypatch, caplog):
    line = "The dog sees the cat %s."
    first, second, *_ = (each.text for each in translator.nbest([line], 3)[0])
    monkeypatch.setattr(finishing, "fault", lambda _, output, *rest: output == first)
    assert translator.translate([line]) == [second]
    assert first not in [each.text for each in translator.nbest([line], 3)[0]]
    monkeypatch.setattr(finishing, "fault", lambda *_: "wrong")
    assert translator.translate([line]) == [line]
    assert "left as it is" in caplog.text


@pytest.mark.parametrize(
    ("line", "expected"),
    [
        ("The dog sees the <b>cat</b>.", "Godo ga <b>taco</b> wo seeso."),
        ("<i>The dog sees the cat.</i>", "<i>Godo ga taco wo seeso.</i>"),
        ("The dog sees the [old cat](a.md).", "Godo ga [dloo taco](a.md) wo seeso."),
        ("The dog sees the cat \u2068%s\u2069.", "Godo ga taco \u2068%s\u2069 wo seeso."),
        ("The d\xadog sees the c\u200bat.", "Godo ga taco wo seeso."),
        ("THE DOG SEES THE CAT %s.", "GODO GA TACO %s WO SEESO."),
        ("The Dog Sees The Cat.", "Godo ga taco wo seeso."),
        ("The dog _sees the cat...", None),
        ("The dog sees the c&at.", "Godo g&a taco wo seeso."),
        ("%m/%d/%y", "%m/%d/%y"),
        ("%s: %s (%d)", "%s: %s (%d)"),
        (
            "{n, plural, one {The dog sees the cat.} other {The cat sees the dog.}}",
            "{n, plural, one {Godo ga taco wo seeso.} other {Taco ga godo wo seeso.}}",
        ),
        (
            "The dog sees {g, select, a {{n, plural, other {# cat}}} other {bird}}.",
            None,
        ),
    ],
)
def test_messages_come_out_as_their_plain_sentences_do(translator, line, expected):
    (output,) = translator.translate([line])
    if expected:
        assert output == expected
    elif "_" in line:
        assert (
            output.replace("_s", "s", 1)
            == translator.translate([line.replace("_", "")])[0]
            != output
        )
    else:
        assert re.search(
            r"\{g, select, a \{\{n, plural, other \{[^{}]*\}\}\} other \{[^{}]*dribo", output
        )
        assert (output.count("#"), output.count("taco")) == (1, 1)


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("\n  The dog sees the cat. \n", "\n  Godo ga taco wo seeso. \n"),
        (
            "The dog sees the cat.\tThe cat sees the dog.",
            "Godo ga taco wo seeso.\tTaco ga godo wo seeso.",
        ),
        (
            "The dog sees the cat. The cat sees the dog.",
            "Godo ga taco wo seeso. Taco ga godo wo seeso.",
        ),
        ("The dog sees\nthe cat.", "Godo ga taco\nwo seeso."),
        (
            "The dog sees the cat.<br>The cat sees the dog.",
            "Godo ga taco wo seeso.<br>Taco ga godo wo seeso.",
        ),
        (
            "<b>The dog sees the cat.\n\nThe cat sees the dog.</b>",
            "<b>Godo ga taco wo seeso.\n\nTaco ga godo wo seeso.</b>",
        ),
        ("  -a, --all    The dog sees the cat.", "  -a, --all    Godo ga taco wo seeso."),
        (" \n", " \n"),
        ("", ""),
    ],
)
def test_a_message_keeps_its_layout(translator, text, expected):
    assert translator.translate_messages([Message(text)]) == [expected]


def test_a_model_of_tokens_keeps_the_layout_too(released):
    text = " the dog .\n\n\tthe cat .\n"
    (output,) = Translator.load(released / "moses").translate_messages([Message(text)])
    assert re.sub(r"\S+( \S+)*", "x", output) == " x\n\n\tx\n"


def test_message_format_keeps_its_apostrophes_doubled(translator):
    (output,) = translator.translate_messages([Message("The dog sees O''Neil {0}.", "java")])
    assert output.count("'") == output.count("''") * 2 == 2


def test_reordering_keeps_a_span_in_one_piece(released):
    reorderer = Reorderer.load(released / "contextual")
    (line,) = reorderer.reorder(["The dog <b>sees the old</b> cat."])
    assert sorted(line.partition("<b>")[2].partition("</b>")[0].split()) == ["old", "sees", "the"]


HOSTILE = {
    "unpaired": lambda n: "<b>" * n + "</i>" * n,
    "breaks": lambda n: "<br>x</p>" * n,
    "nested": lambda n: "<b>" * n + "dog" + "</b>" * n,
    "marks": lambda n: "a" + "\u0315\u0301" * n,
    "frames": lambda n: "{n, plural, other {" * n + "dog" + "}}" * n,
    "fields": lambda n: "%s dog " * n,
    "names": lambda n: " ".join(f"a_{number} {number}" for number in range(n)),
}


@pytest.mark.parametrize("kind", HOSTILE)
def test_hostile_lines_come_through(translator, kind):
    line = HOSTILE[kind](1500)
    (output,) = translator.translate([line])
    assert [output.count(mark) for mark in "<>{}%_"] == [line.count(mark) for mark in "<>{}%_"]


SCRAPS = r"""
    the dog The cat sees old . , : ! ? ( ) " ' ’ - _ & * ** ` [ ] ](a) { } < > / \ % # 1 20 3.5 %s
    %d {} {0} <b> </b> <i> </i> <br> <p> </p> a_b x.y DOG é 東京 million {n,plural,one{ }}
""".split()
SCRAPS += [" "] * 25 + ["\n", "\t", "  ", "\xa0", "\xad", "\u2068", "\u2069", "\u0301", "\x07"]


@pytest.mark.parametrize("system", ["baseline", "neural-lattice", "ngram-graph-pos"])
def test_any_jumble_is_answered_by_every_call(released, system):
    chance, model = random.Random(system), released / system
    texts = ["".join(chance.choices(SCRAPS, k=chance.randrange(14))) for _ in range(400)]
    translator = Translator.load(
        model, glossary={"old": "altes Ding", "the dog": "godo"}, threads=1
    )
    outputs = translator.translate_messages([Message(text, "c", 2) for text in texts])
    for text, output in zip(texts, outputs, strict=True):
        before, after = (
            re.findall("% *[sd]", normalized(visible(each)).replace("%%", ""))
            for each in (text, output)
        )
        assert before == after
    for pretokenized in (False, True):
        best = translator.translate(texts, pretokenized)
        assert best == [found[0].text for found in translator.nbest(texts, 1, pretokenized)]
        orders = translator.reorderer.indices(texts, pretokenized)
        assert all(sorted(order) == list(range(len(order))) for order in orders)
