import pytest

from preorder.core.errors import PreorderError
from preorder.core.files import write_lines
from preorder.core.text import Text
from preorder.syntax.conllu import conllu_lines, read_sentences, read_trees
from preorder.syntax.treebank import as_our_tokens
from preorder.syntax.words import to_words


def conllu(folder, rows):
    """Rows such as `1 form head`, between semicolons.

    A `+` marks a word with no space after it, and a `~` is a space in a form.
    """
    lines = ["\ufeff# a comment"]
    for row in rows.split(";"):
        if len(fields := row.split()) >= 3:
            index, form, head, *glued = fields
            form = form.replace("~", " ")
            misc = "SpaceAfter=No" if glued else "_"
            row = f"{index}\t{form}\t_\tX\t_\t_\t{head}\tl{index}\t_\t{misc}"
        lines.append(row)
    path = folder / "parse.conllu"
    path.write_bytes("\r\n".join(lines).encode())
    return path


def as_text(lines):
    return Text.from_tokens(line.split() for line in lines.split(";"))


AL = "1 Vamos 0; 2-3 al _; 2 a 4; 3 el 4; 3.1 x _; 4 mar 1"


@pytest.mark.parametrize(
    ("rows", "lines", "heads"),
    [
        (AL, "vamos al mar", [[-1, 2, 0]]),
        (AL, "Vamos a el mar", [[-1, 3, 3, 0]]),
        ("1 I 4; 2 can 4; 3 not 4; 4 go 0", "I cannot go", [[2, 2, -1]]),
        ("1 a 0; 2 b 0; 3 c 2", "a b c", [[-1, 0, 1]]),
        ("1 a 0;; 1 b 2; 2 c 0", "a b c", [[-1, 2, 0]]),
        ("1 a 0;;; 1 b 0", ";a;;b;", [[], [-1], [], [-1], []]),
        ("1 a 3; 2 b 0; 3 c 2; 4 d 1", "a b c d", [[2, -1, 1, 0]]),
        ("1 cafe\u0301 0", "café", [[-1]]),
        ("1 học~sinh 2; 2 đi 0", "học sinh đi", [[2, 0, -1]]),
        ("1 a 0; 2 25~000 3; 3 km 1", "a 25 000 km", [[-1, 3, 1, 0]]),
        ("1 a 0; 2 25~000 3; 3 km 1", "a 25000 km", [[-1, 2, 0]]),
        ("1 1~000 0; 2-3 al _; 2 a 4; 3 el 4; 4 mar 1", "1 000 al mar", [[-1, 0, 3, 0]]),
    ],
)
def test_one_tree_over_our_tokens(tmp_path, rows, lines, heads):
    assert read_trees(conllu(tmp_path, rows), as_text(lines)).heads.to_lists() == heads


@pytest.mark.parametrize(
    ("rows", "lines", "message"),
    [
        ("1 a 0; 2 x 1", "a b", "line 3: found 'x' where sentence 1 of the text has 'b'"),
        ("1 a 0; 2 b 1", "a", "line 3: .* no more tokens"),
        ("1 a 0", "a;b", "ends before sentence 2 of 2"),
        ("1 a 0;; 1 b 0", "a", "line 4: the text has only 1"),
        ("1 a 2; 2 b 1", "a b", "line 2: .* cycle"),
        ("1 a 5", "a", "line 2: head 5 lies outside"),
        ("1 a _", "a", "line 2: the head must be"),
        ("1 a 0; 1 b 0", "a;b", "line 3: expected word 2"),
        ("1-3 ab _; 1 a 0", "ab", "line 3: the sentence ends before"),
        ("plain text", "a", "line 2: CoNLL-U has 10 columns"),
    ],
)
def test_faults_are_named(tmp_path, rows, lines, message):
    with pytest.raises(PreorderError, match=message):
        read_trees(conllu(tmp_path, rows), as_text(lines))


@pytest.mark.parametrize("at_once", [1, 3, 5000])
def test_printed_trees_read_back(compact, text, tmp_path, monkeypatch, at_once):
    monkeypatch.setattr("preorder.syntax.words._SENTENCES_AT_ONCE", at_once)
    trees = compact.parse(text, 1)
    write_lines(tmp_path / "trees.conllu.gz", conllu_lines(text, trees))
    again = read_trees(tmp_path / "trees.conllu.gz", text)
    assert list(to_words(text, again)) == list(to_words(text, trees))


@pytest.mark.parametrize(
    ("rows", "expected"),
    [
        (AL, [("Vamos", -1), ("al", 2), ("mar", 0)]),
        ("1-2 don't _; 1 do 3; 2 n't 3; 3 go 0", [("don", 2), ("'t", 2), ("go", -1)]),
        ("1 well 3 +; 2 - 1 +; 3 known 4; 4 man 0", [("well-known", 1), ("man", -1)]),
        ("1 yes 0; 2 - 3; 3 no 1", [("yes", -1), ("-", 2), ("no", 0)]),
        ("1 học~sinh 2; 2 đi 0", [("học", 2), ("sinh", 0), ("đi", -1)]),
        ("1 2~000 3 +; 2 - 1 +; 3 odd 0", [("2", 1), ("000-odd", -1)]),
    ],
)
def test_a_treebank_takes_our_tokenization(tmp_path, rows, expected):
    [sentence] = read_sentences(conllu(tmp_path, rows))
    assert [(word.form, word.head) for word in as_our_tokens(sentence)] == expected
