"""The manual's translate-only installation, made for real."""

import json
import re
import shlex
import subprocess
import tarfile

import pytest

from preorder.config.locations import SHIPPED
from tests.install.environment import Environment

pytestmark = pytest.mark.slow

RELEASED = SHIPPED / "tests/released"
LIBRARY = """
import sys
from preorder import Reorderer, Translator
line = sys.argv[2]
print(*Translator.load(sys.argv[1]).translate([line]))
print(*Reorderer.load(sys.argv[1]).reorder([line]))
"""


@pytest.fixture(scope="module")
def environment(tmp_path_factory):
    manual = (SHIPPED / "docs/install.md").read_text()
    commands = re.search(r"## Translating only.*?```sh\n(.*?)```", manual, re.DOTALL)[1]
    made = Environment(tmp_path_factory.mktemp("translate-only") / "environment")
    for command in commands.splitlines():
        made.run(*shlex.split(command), cwd=SHIPPED)
    return made


def test_models_of_every_system_translate_reorder_and_explain(environment, tmp_path):
    with tarfile.open(RELEASED / "project.tar.xz") as archive:
        archive.extractall(tmp_path, filter="data")
    line = (RELEASED / "lines.txt").read_text().splitlines()[0]
    outputs = json.loads((RELEASED / "outputs.json").read_text())
    del outputs["moses"]  # it reads tokens
    for system, expected in outputs.items():
        model = tmp_path / "models" / system
        translation, order = expected["translations"][0], expected["reordered"][0]
        printed = environment.run("python", "-c", LIBRARY, model, line).stdout
        assert printed.splitlines() == [translation, order]
        assert translation in environment.run("preorder", "explain", model, line).stdout
    assert environment.run("preorder", "translate", model, stdin=line).stdout == f"{translation}\n"
    assert environment.run("preorder", "reorder", model, stdin=line).stdout == f"{order}\n"


def test_english_and_german_can_be_tokenized(environment):
    script = "from preorder.corpus.tokenizers.base import Tokenizer\n"
    script += "for code in 'en', 'de': print(*Tokenizer(code)('Hallo, Welt!').tokens)"
    assert environment.run("python", "-c", script).stdout == "Hallo , Welt !\n" * 2


@pytest.mark.parametrize("command", ["init", "train-parser", "report"])
def test_training_says_what_to_install(environment, command):
    done = environment.run("preorder", command, check=False)
    assert done.returncode == 1
    assert done.stderr.startswith("preorder: this needs ")
    assert "`pip install .`" in done.stderr


def test_it_takes_400_mb_at_most(environment):
    """This comes last, so that it counts the modules that the others have made Python compile."""
    kibibytes = int(subprocess.check_output(["du", "-sk", environment.folder]).split()[0])
    assert kibibytes * 1024 <= 400e6
    installed = json.loads(environment.run("pip", "list", "--format", "json").stdout)
    assert not {"torch", "stanza", "snakemake", "pandas"} & {each["name"] for each in installed}
