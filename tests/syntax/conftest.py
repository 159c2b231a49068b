import pytest

from preorder.core.text import Text
from preorder.syntax.parser import load_parser
from preorder.syntax.settings import ParserSettings
from preorder.syntax.sources import model_folder
from preorder.syntax.words import depth, to_words

SENTENCES = """\
The dog chased a cat .
I cannot go
vamos al mar

It rains . We stay at home .
Delete %(name)s from {0} ?
we don 't know why the well-known temple in kyoto was rebuilt in 1600 .
Home | News ||| <s> NULL _ <PAD> <ROOT> नमस्ते
Yes
The monk who founded the school had studied in China for many years before he returned .
If the volume is attached to an instance , you must detach it first .
She gave her brother a book about old gardens and he read it on the train ."""


@pytest.fixture(scope="session")
def compact_folder():
    return model_folder(ParserSettings(model="compact"))


@pytest.fixture(scope="session")
def compact(compact_folder):
    return load_parser(compact_folder)


@pytest.fixture(scope="session")
def text():
    return Text.from_tokens(line.split() for line in SENTENCES.split("\n"))


@pytest.fixture(scope="session")
def checked_parse():
    """Parse, and check that there is one tree over each sentence whatever its neighbours."""

    def parse(parser, text):
        parsed = list(to_words(text, parser.parse(text, 2)))
        for index, words in enumerate(parsed):
            assert [word.head for word in words].count(-1) == min(len(words), 1)
            assert all(depth(words, position) < len(words) for position in range(len(words)))
            alone = text.take(range(index, index + 1))
            assert list(to_words(alone, parser.parse(alone, 1))) == [words]
        return parsed

    return parse
