import random

import pytest

from preorder.core.files import write_lines
from preorder.core.ragged import Ragged
from preorder.core.text import Text
from preorder.corpus.tokenizers.base import Tokenizer
from preorder.stages import train_parser
from preorder.syntax import compact_backend
from preorder.syntax.conllu import conllu_lines
from preorder.syntax.parser import load_parser
from preorder.syntax.settings import ParserSettings
from preorder.syntax.units import Line, Unit, cut_at_spaces
from preorder.syntax.words import Word, depth, flat_tree, to_trees


def line_of(text):
    """A `+` is between tokens that touch."""
    runs = [run.split("+") for run in text.split()]
    return Line.of(
        text.replace("+", " ").split(), [place > 0 for run in runs for place in range(len(run))]
    )


def words_of(heads):
    return [Word("", f"t{place}", "_", head, f"l{place}") for place, head in enumerate(heads)]


@pytest.mark.parametrize(
    ("text", "units", "heads", "expected"),
    [
        ("나+는 간+다+.", {0: ["나는"], 3: ["간다"], 5: ["."]}, [1, -1, 1], [2, 0, -1, 2, 2]),
        ("prix du pain", {0: ["prix"], 5: ["de", "le"], 8: ["pain"]}, [-1, 3, 3, 0], [-1, 2, 0]),
        ("học sinh đi", {0: ["học sinh"], 9: ["đi"]}, [1, -1], [2, 0, -1]),
        ("don+'t go", {0: ["do"], 2: ["n't"], 6: ["go"]}, [2, 2, -1], [2, 0, -1]),
    ],
)
def test_a_tree_comes_back_to_our_tokens(text, units, heads, expected):
    line = line_of(text)
    words = line.tree([Unit(*unit) for unit in units.items()], words_of(heads))
    assert [(word.form, word.head) for word in words] == list(
        zip(line.tokens, expected, strict=True)
    )


def test_placeholders_reach_the_parser_whole():
    line = line_of("%(name)s+을 {0} 1,000.5+원+.")
    units = line.to_parse(*cut_at_spaces([line.text]))
    assert [unit.forms for unit in units] == [["%(name)s"], ["을"], ["{0}"], ["1,000.5원"], ["."]]


def test_a_shattered_line_is_parsed_as_our_tokens():
    line = line_of("a " + "x" * 50)
    units = line.to_parse([Unit(start, ["x"]) for start in (0, *range(2, 52))])
    assert units == [Unit(0, ["a"]), Unit(2, ["x" * 50])]


def test_any_cut_gives_one_tree():
    chance = random.Random(0)
    for _ in range(500):
        tokens = chance.choices(["a", "bcd", "%s", "{0}", "."], k=chance.randint(1, 6))
        line = Line.of(tokens, [chance.random() < 0.5 for _ in tokens])
        starts = [
            at for at, letter in enumerate(line.text) if letter != " " and chance.random() < 0.4
        ]
        units = line.to_parse([Unit(at, ["x"] * chance.randint(1, 3)) for at in starts])
        forms = [form for unit in units for form in unit.forms]
        assert all(forms)
        order = chance.sample(range(len(forms)), len(forms))
        heads = {word: chance.choice(order[:rank] or [-1]) for rank, word in enumerate(order)}
        words = line.tree(units, words_of(map(heads.get, range(len(forms)))))
        assert [word.form for word in words] == tokens
        assert [word.head for word in words].count(-1) == 1
        assert all(depth(words, place) < len(words) for place in range(len(words)))


def test_a_korean_treebanks_parser_reads_whole_words(tmp_path, monkeypatch):
    words = ["나는", "학교에", "갔다", "."]
    trees = conllu_lines(Text.from_tokens([words] * 10), to_trees([flat_tree(words)] * 10))
    write_lines(tmp_path / "ko.conllu", trees)
    training = {"tagger_epochs": 1, "parser_epochs": 1, "hidden_size": 8, "layers": 1, "threads": 1}
    settings = ParserSettings(treebank=str(tmp_path / "ko.conllu"), training=training)
    train_parser.run("ko", output=tmp_path / "parser", settings=settings)

    given, parse = [], compact_backend.Backend.parse
    monkeypatch.setattr(
        compact_backend.Backend, "parse", lambda self, text: given.extend(text) or parse(self, text)
    )
    tokens, glued, *_ = Tokenizer("ko")("나는 학교에 갔다.")
    assert tokens == ["나", "는", "학교", "에", "갔", "다", "."]
    parser = load_parser(tmp_path / "parser")
    heads = parser.parse(Text.from_tokens([tokens]), 1, glued=Ragged.from_rows([glued], bool)).heads
    assert given == [words]
    assert heads.values[[1, 3, 5]].tolist() == [0, 2, 4]
