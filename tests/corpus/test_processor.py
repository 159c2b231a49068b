import unicodedata
from itertools import islice

import pytest

from preorder.core.files import read_lines
from preorder.corpus.casing import sentence_starts
from preorder.corpus.languages import Languages, tokenizer_choice
from preorder.corpus.pieces import cut
from preorder.corpus.preparing import prepare
from preorder.corpus.processor import TextProcessor
from preorder.corpus.restoring import Segment, restore
from preorder.corpus.sentence import OutputWord
from preorder.corpus.settings import TextSettings
from preorder.corpus.spacing import mark_joins
from preorder.corpus.tokenized import tokenize_lines
from preorder.corpus.tokenizers.base import Tokenizer
from preorder.messages.masks import VALUE

ENGLISH = [
    "The dog saw Kyoto, and the cat didn't.",
    'A man said "hello" (twice) to the iPhone in Kyoto.',
    "It is a well-known gate - the dog's gate. The man left!",
    "Please delete the volume %s.",
]
PLAIN = TextProcessor("en", "en")


def train(lines, language, **settings):
    settings = TextSettings(**settings)
    tokens = tokenize_lines(lines, language, settings)
    return prepare(tokens, tokens, Languages(language, language), settings)


def unlinked(words):
    return [OutputWord(word, None) for word in words]


def filled(sentence, words):
    """A line's own words, with its atoms copied."""
    return [
        OutputWord(None, at) if at in sentence.atoms else OutputWord(word, None)
        for at, word in enumerate(words)
    ]


def copies(positions):
    return [OutputWord(None, position) for position in positions]


@pytest.fixture(scope="module")
def english():
    return train(ENGLISH, "en").processor


@pytest.mark.parametrize(
    ("language", "lines"),
    [
        ("en", ENGLISH),
        ("fr", ["Il voit l'homme : « oui » !", "Où est l'eau ?"]),
        ("ja", ["nova は Web API（ｖ２）を使う。", "「%s」を削除しますか？"]),
        ("zh", ["我们使用 Python 程序。", "这是“好的”，对吗？"]),
        ("ko", ["이 사람이 파이썬의 정규식을 씁니다.", "정규 표현식은 API를 씁니다."]),
        ("ar", ["وجاء الملك، وبالقلم كتب.", "جاء وزير الملك."]),
    ],
)
def test_training_text_is_written_back_as_it_was(language, lines, tmp_path):
    for module in tokenizer_choice(language).imports:
        pytest.importorskip(module)
    source, target, processor = train(lines, language)
    processor.save(tmp_path / "text")
    processor = TextProcessor.load(tmp_path / "text")
    for line, source_words, target_words in zip(lines, source, target, strict=True):
        sentence = processor.read(line)
        assert sentence.words == source_words
        assert processor.writer.write(sentence, filled(sentence, target_words)) == line


@pytest.mark.slow
@pytest.mark.parametrize(
    ("corpus", "language", "least"),
    [
        ("en-ja-kyoto", "en", 0.97),
        ("en-ja-kyoto", "ja", 0.93),
        ("en-ko-pydocs", "ko", 0.91),
        ("en-zh-pydocs", "zh", 0.85),
        ("en-ar-bible", "ar", 0.98),
        ("en-hi-bible", "hi", 0.99),
        ("en-pt-pydocs", "pt", 0.93),
    ],
)
def test_unseen_text_is_written_back(shared_data, corpus, language, least):
    training = islice(read_lines(shared_data / corpus / f"train.{language}.xz"), 10_000)
    processor = train(training, language).processor
    same = []
    for line in read_lines(shared_data / corpus / f"dev.{language}"):
        sentence = processor.read(line)
        words = Tokenizer(language)(line).masked()  # as a training target would have them
        for start in sentence_starts(words) if processor.capitalizes else ():
            words[start] = sentence.words[start]
        written = processor.writer.write(
            sentence, filled(sentence, mark_joins(words, sentence.glued))
        )
        same.append(written == " ".join(unicodedata.normalize("NFC", line).split()))
    print(f"{language}: {sum(same) / len(same):.1%} of {len(same)} lines")
    assert sum(same) >= least * len(same)


def test_truecasing(english):
    sentence = english.read('"The Dog saw Zork. Kyoto left. The end')
    assert " ".join(sentence.words) == '" the dog saw Zork . Kyoto left . the end'
    assert sentence.tokens[1:3] == ["The", "Dog"]


def test_lowercased_source():
    processor = train(ENGLISH, "en", source_case="lowercase").processor
    assert processor.read("See Kyoto %(X)s").words == ["see", "kyoto", VALUE]


def test_capitals_follow_the_source_and_spare_copies(english):
    def write(line, output):
        return english.writer.write(english.read(line), output)

    assert write("X", unlinked(["the", "dog", ".", "a", "cat"])) == "The dog. A cat"
    assert write("x", unlinked(["the", "dog"])) == "the dog"
    assert write("X", unlinked(["iPhone"])) == "iPhone"
    assert write("X zork", copies([1])) == "zork"


@pytest.mark.parametrize(
    "line",
    [
        "",
        "Home | News ||| Sport",
        "use <s> or <unk>",
        "R&D <b>x</b> &amp; [2]",
        'NULL null NA nan "',
        "f(x)=a/b , ￭ ⟦tag⟧ ␣",
        'Delete %(name)s from {0}? <a  href="x y">👨‍👩‍👧</a>',
    ],
)
def test_unknown_words_pass_through_as_typed(english, line):
    sentence = english.read(line)
    assert english.writer.write(sentence, copies(range(len(sentence.tokens)))) == line


@pytest.mark.parametrize(
    ("line", "output", "expected"),
    [
        ("{a} of {b}", [(VALUE, 2), ("no", 1), (VALUE, 0)], "{b} no {a}"),
        ("{a} of {b}", [(VALUE, None), ("no", 1), (VALUE, 0)], "{b} no {a}"),
        ("{a} of {b}", [(VALUE, None), ("no", 1), (VALUE, None)], "{a} no {b}"),
        ("a {x}", [(VALUE, 1), (VALUE, 1), ("A", 0)], "{x} A"),
        ("a {x} b", [("B", 2), ("A", 0)], "B A {x}"),
        ("a", [(VALUE, 0), ("A", 0)], "A"),
        ("a %s", [("A", 0), ("%", None), (VALUE, 1)], "A %s"),
    ],
)
def test_a_phrases_atoms_are_restored(line, output, expected):
    sentence = PLAIN.read(line)
    (piece,) = cut(sentence, 100)
    phrase = Segment(list(piece.positions), [OutputWord(*word) for word in output])
    (restored,) = restore(sentence, piece, [phrase])
    assert PLAIN.writer.write(sentence, restored.words) == expected


def test_pretokenized_text_stays_tokens(english):
    sentence = english.read("A well-known dog.", pretokenized=True)
    assert sentence.tokens == ["A", "well-known", "dog."]
    output = unlinked(["a", "￭-", "b", "."])
    assert english.writer.write(sentence, output, as_tokens=True) == "A - b ."
    processor = train(["a b , c ."], "ja", pretokenized=True).processor
    assert processor.writer.write(processor.read("x"), unlinked(["a", ",", "￭c"])) == "a , ￭c"


def test_verbatim_changes_nothing(tmp_path):
    TextProcessor.verbatim().save(tmp_path / "text")
    processor = TextProcessor.load(tmp_path / "text")
    sentence = processor.read("The  %s, %s")
    assert sentence.words == ["The", "%s,", "%s"]
    assert (
        processor.writer.write(sentence, [*unlinked(["a", VALUE, "."]), *copies([1])])
        == "a ⟦value⟧ . %s,"
    )
