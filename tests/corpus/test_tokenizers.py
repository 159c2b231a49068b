import random
import re
import sys
import unicodedata
from concurrent.futures import ThreadPoolExecutor
from functools import cache
from itertools import islice

import pytest
from sacremoses import MosesTokenizer

from preorder.core.errors import PreorderError
from preorder.core.files import read_lines
from preorder.corpus.languages import tokenizer_choice
from preorder.corpus.pieces import cut
from preorder.corpus.sentence import Sentence
from preorder.corpus.tokenizers.base import Tokenizer
from preorder.messages.masks import is_mask

LANGUAGES = ["en", "fr", "ja", "ko", "zh-TW", "hi", "ar", "th", "xx"]


def split_long(tokens, limit):
    sentence = Sentence(" ".join(tokens), tokens, tokens, [False] * len(tokens), is_whole=True)
    return [piece.extent for piece in cut(sentence, limit)]


@cache
def tokenizer(language):
    for module in tokenizer_choice(language).imports:
        pytest.importorskip(module)
    return Tokenizer(language)


@pytest.mark.parametrize(
    ("language", "line", "tokens"),
    [
        ("en", "10\u00a0km  to\tgo", "10 km to go"),
        ("en", "a\u2028b\x85c\x0cd\re\x01f", "a b c d e f"),
        ("en", "cafe\u0301.", "café ."),
        ("en", "Home | News ||| Sport", "Home | News | | | Sport"),
        ("en", "use <s> or <unk>", "use <s> or <unk>"),
        ("en", "R&D <b>x</b> &amp; [2]", "R & D <b> x </b> &amp; [ 2 ]"),
        ("en", 'NULL null NA nan "', 'NULL null NA nan "'),
        ("en", "Mr. Li doesn’t see Todai-ji's gate.", "Mr. Li does n’t see Todai - ji 's gate ."),
        ("en", "No. 5, etc. and host_name 3.5% off", "No. 5 , etc. and host_name 3.5 % off"),
        ("en", "50%off DOTMULTI!x", "50 % off DOTMULTI!x"),
        ("fr", "l'homme", "l' homme"),
        ("pt-BR", "Sr. Silva, olá!", "Sr. Silva , olá !"),
        ("ja", "赤い\u3000車", "赤い 車"),
        ("ja", "IPv4は3.5ＧＢです。", "IPv4 は 3.5 ＧＢ です 。"),
        ("ja", "約１２，０００円", "約 １２，０００ 円"),
        ("zh", "我们使用Python程序。", "我们 使用 Python 程序 。"),
        ("ko", "파이썬의 부분입니다.", "파이썬 의 부분 입니다 ."),
        ("hi", "नमस्ते दोस्त।", "नमस्ते दोस्त ।"),
        ("ar", "كَتَبَ الوَلَدُ، وَبِالقَلَمِ", "كَتَبَ الوَلَدُ ، وَ بِ القَلَمِ"),
        ("fa", "می\u200cخواهم.", "می\u200cخواهم ."),
        ("th", "ที่นี่ ok", "ที่ นี่ ok"),
        ("en", "नमस्ते, 한국어!", "नमस्ते , 한국어 !"),
    ],
)
def test_tokens(language, line, tokens):
    assert tokenizer(language)(line).tokens == tokens.split(" ")


@pytest.mark.parametrize("language", ["en", "ja"])
@pytest.mark.parametrize(
    "placeholder",
    [
        *["%s", "%(name)s", "%(size).2f", "%1$s", "%%", "{0}", "{}", "{a.b!r:>5}", "${HOME}"],
        *[
            "{{name}}",
            "<b>",
            "</b>",
            "<br/>",
            "a.b+c@example.org",
            "⟦value⟧",
            "👨‍👩‍👧",
            "👍🏽",
            "🇯🇵",
            "❤️",
        ],
        *["https://example.org/a_(b)?c=1&d=%20e#f", "www.example.org"],
    ],
)
def test_placeholders_stay_whole(language, placeholder):
    assert tokenizer(language)(f"See ({placeholder}).").tokens == [
        "See",
        "(",
        placeholder,
        ")",
        ".",
    ]
    assert is_mask(tokenizer(language)(placeholder).masked()[0])


def test_url_ends_at_japanese_text():
    assert tokenizer("ja")("http://example.org/aを参照").tokens[0] == "http://example.org/a"


@pytest.mark.parametrize("language", LANGUAGES)
def test_tokens_spell_any_line_and_record_its_spaces(language):
    rng = random.Random(1)
    bits = [
        *"aZ1 .,'’\"-_%{}<>/@&|\u0301\u200d\u3000\u00a0赤いー한국्कوَب😀ที่",
        "n't",
        "%s",
        "...",
        "@-@",
    ]
    for _ in range(150):
        line = "".join(rng.choices(bits, k=rng.randint(0, 20)))
        tokens, glued, *_, accelerator = tokenizer(language)(line)
        assert all(token.split() == [token] for token in tokens)
        spelt = "".join(t if g else f" {t}" for t, g in zip(tokens, glued, strict=True))
        typed = unicodedata.normalize("NFC", line)
        assert accelerator or re.sub("[␣⍽]", " ", spelt).split() == typed.split()


@pytest.mark.parametrize("unit", ["a", "<a ", "%(", "{a", "x@", "赤"])
def test_very_long_runs(unit):
    line = unit * 10_000
    assert "".join(tokenizer("ja")(line).tokens) == line.replace(" ", "")


def test_threads_share_a_tokenizer():
    lines = [f"京都の寺は{number}年に建てられた。" for number in range(300)]
    with ThreadPoolExecutor(4) as pool:
        assert list(pool.map(tokenizer("ja"), lines)) == list(map(tokenizer("ja"), lines))


def test_hyphens_can_stay():
    assert Tokenizer("en", split_hyphens=False)("Todai-ji").tokens == ["Todai-ji"]


def test_missing_extra(monkeypatch):
    monkeypatch.delitem(sys.modules, "preorder.corpus.tokenizers.chinese", raising=False)
    monkeypatch.setitem(sys.modules, "rjieba", None)
    with pytest.raises(PreorderError, match=r"pip install .*\[zh\]"):
        Tokenizer("zh")


def test_agrees_with_sacremoses_on_whole_lines(shared_data):
    moses, ours = MosesTokenizer("en"), Tokenizer("en", split_hyphens=False)
    lines = list(islice(read_lines(shared_data / "en-ja-kyoto" / "dev.en"), 500))
    same = sum(ours(line).tokens == moses.tokenize(line, escape=False) for line in lines)
    assert same >= 0.95 * len(lines)


@pytest.mark.parametrize(
    ("text", "limit", "pieces"),
    [
        ("a b . c , d e", 6, ["a b .", "c , d e"]),
        ("( a . ) b c d", 5, ["( a . )", "b c d"]),
        ("a , b c d", 4, ["a ,", "b c d"]),
        ("a b c d e", 2, ["a b", "c d", "e"]),
        ("a . b . c d", 5, ["a .", "b .", "c d"]),
        ("a . b", 3, ["a . b"]),
        ("", 3, []),
    ],
)
def test_split_long(text, limit, pieces):
    tokens = text.split()
    assert [" ".join(tokens[r.start : r.stop]) for r in split_long(tokens, limit)] == pieces


def test_pieces_cover_a_long_line():
    tokens = random.Random(2).choices(["word"] * 20 + [".", ",", ")"], k=1500)
    pieces = split_long(tokens, 40)
    assert [place for piece in pieces for place in piece] == list(range(1500))
    assert max(map(len, pieces)) <= 40
