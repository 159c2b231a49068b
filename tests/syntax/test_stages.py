import subprocess
import sys
from importlib.util import find_spec

import pytest

from preorder.core.digest import code_digest
from preorder.core.errors import PreorderError
from preorder.core.files import write_lines
from preorder.corpus.tokenized import TokenizedText
from preorder.stages import fetch_parser, merge_shards, parse, train_parser
from preorder.syntax.accuracy import accuracy
from preorder.syntax.conllu import conllu_lines
from preorder.syntax.parser import load_parser
from preorder.syntax.settings import ParserSettings
from preorder.syntax.sources import code_modules, input_files, problems
from preorder.syntax.words import to_words

COMPACT = ParserSettings(model="compact")


def contents(folder):
    return {file.name: file.read_bytes() for file in folder.iterdir()}


def test_any_number_of_shards_gives_the_same_bytes(text, tmp_path):
    TokenizedText(text, *[text.sentences.values < 0] * 3).save(tmp_path / "tokens")
    fetch_parser.run("en", output=tmp_path / "parser", settings=COMPACT)
    for count in (1, 3, 12):
        shards = [tmp_path / f"{shard}-of-{count}" for shard in range(count)]
        for shard, output in enumerate(shards):
            inputs = tmp_path / "tokens", tmp_path / "parser"
            parse.run(*inputs, output=output, shard=shard, shards=count, max_length=15)
        merge_shards.run(shards, output=tmp_path / str(count))
    assert contents(tmp_path / "1") == contents(tmp_path / "3") == contents(tmp_path / "12")


def test_a_damaged_parser_is_refused(tmp_path):
    fetch_parser.run("en", output=tmp_path / "parser", settings=COMPACT)
    assert (tmp_path / "parser/NOTICE.md").is_file()
    (tmp_path / "parser/mantissas.npy").write_bytes(b"")
    with pytest.raises(PreorderError, match="damaged"):
        load_parser(tmp_path / "parser")


@pytest.fixture
def treebank(compact, text, tmp_path):
    lines = list(conllu_lines(text, compact.parse(text, 1)))
    write_lines(tmp_path / "en-train.conllu.xz", lines * 4)
    return str(tmp_path / "en")


def test_training_learns_its_treebank(treebank, compact, text, tmp_path):
    training = {
        "tagger_epochs": 15,
        "parser_epochs": 20,
        "hidden_size": 32,
        "layers": 1,
        "threads": 1,
    }
    settings = ParserSettings(treebank=treebank, training=training)
    assert input_files(settings) == [tmp_path / "en-train.conllu.xz"]
    train_parser.run("en", output=tmp_path / "parser", settings=settings)
    gold = list(to_words(text, compact.parse(text, 1)))
    scores = accuracy(load_parser(tmp_path / "parser"), gold)
    assert scores["UPOS"] > 60
    assert scores["LAS"] > 40


# Where the CPUs are shared with other tests, two threads spend a minute waiting for each other.
@pytest.mark.parametrize("threads", [1, pytest.param(2, marks=pytest.mark.slow)])
def test_training_is_repeatable(treebank, tmp_path, threads):
    training = {"tagger_epochs": 1, "parser_epochs": 1, "hidden_size": 8, "threads": threads}
    settings = ParserSettings(treebank=treebank, training=training)
    for name in "ab":
        train_parser.run("en", output=tmp_path / name, settings=settings)
    assert contents(tmp_path / "a") == contents(tmp_path / "b")


@pytest.mark.parametrize(
    ("settings", "language", "message"),
    [
        ({"model": "compact"}, "ja", "parses 'en', not 'ja'"),
        ({"model": "no/such/folder"}, "en", "does not exist"),
        ({"treebank": "nowhere/xx"}, "xx", "nowhere/xx-train.conllu"),
        ({"treebank": "x", "model": "compact"}, "en", "remove parser.model"),
        ({}, "tlh", "no pretrained parser for 'tlh'"),
        ({}, "oc", "for 'oc': use the system `contextual`, which needs no parser; or train one"),
        *(({}, code, "no pretrained parser") for code in ("uz", "pa", "my", "oci", "yi")),
        ({"backend": "spacy", "model": "xx_none_sm"}, "en", "not installed"),
    ],
)
def test_config_mistakes(settings, language, message):
    [problem] = problems(ParserSettings(**settings), language)
    assert message in problem


@pytest.mark.parametrize(
    "language", ["en", "pt-BR", "zh", "zh_TW", "no", "se", "sme", "fra", "sr@latin"]
)
def test_languages_with_a_pretrained_parser(language):
    assert problems(ParserSettings(), language) == []


def test_each_back_end_has_its_own_digest():
    choices = [COMPACT, ParserSettings(), ParserSettings(backend="spacy")]
    assert len({code_digest(*code_modules(settings)) for settings in choices}) == 3


def test_the_compact_parser_and_the_checks_need_no_pytorch(compact_folder):
    script = """
import pathlib, sys
from preorder.syntax import parser, settings, sources
sources.problems(settings.ParserSettings(), "en")
parser.load_parser(pathlib.Path(sys.argv[1]))
print("torch" in sys.modules)"""
    assert (
        subprocess.check_output([sys.executable, "-c", script, compact_folder]).strip() == b"False"
    )


@pytest.mark.skipif(not find_spec("en_core_web_sm"), reason="needs spaCy and en_core_web_sm")
def test_spacy(text, tmp_path, checked_parse):
    settings = ParserSettings(backend="spacy", model="en_core_web_sm")
    fetch_parser.run("en", output=tmp_path / "parser", settings=settings)
    parsed = checked_parse(load_parser(tmp_path / "parser"), text)
    assert parsed[0][1] == ("dog", "NOUN", "NN", 2, "nsubj")
