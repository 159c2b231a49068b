"""The commands and programs of the manual's reference pages, run as they are written."""

import random
import re
import shutil
import socket
import sys
from pathlib import Path

import pytest

from preorder.config.locations import SHIPPED
from tests import toy_project
from tests.commands import preorder, snakemake
from tests.manual.pages import PATH, run, script, separate_examples

pytestmark = [pytest.mark.slow, pytest.mark.xdist_group("manual")]

MODEL = "results/en-de/contextual/model"
PLACEHOLDERS = {"MODEL": MODEL, "CATALOG...": "reviewed/de.po", "CORPUS": "data", "PEERS": "peers"}
COMMANDS = [each for each in separate_examples() if not each.is_config]
EMPTY_ENTRY = 'msgid "The old dog sees the cat."\nmsgstr ""\n'
TRANSLATION = "Dloo godo ga taco wo seeso."
AS_AT_THE_PROMPT = """import ast
exec(compile(ast.Interactive(ast.parse({!r}).body), "example", "single"))
"""  # so that each expression's value is printed

# For each page, a command that shows what its examples did, and what must be printed by the end.
OUTCOMES = {
    "commands": ("", r"(?s)\['.*volume.*'language_model': .*\[\[\d, \d, \d, \d\]\]"),
    "files": ("cat pl.po values-pl/strings.xml", rf'(?s)msgstr "{TRANSLATION}".*>{TRANSLATION}<'),
    "memory": (
        "echo 'Delete the volume.' | preorder translate model",
        r"(?s)come back \| ([\d,]+) of \1;.*Datenträger löschen\.\n$",
    ),
    "messages": ("", r"\['.*%\(count\)s.*'\]"),
    "parsers": ("preorder show parser", "compact"),
    "results": (
        "grep -P 'en-ja.*\tchrf' results/scores.tsv",
        r'(?s)chrF2.*?"score": (\d+).*chrf\t\1',
    ),
    "scale": ("", r"(?s)10 times the corpus.*\| tune \|.*30 times the corpus.*\| tune \|"),
    "server": ("", r'(?s)"translatedText":"[^"]*<b>volume</b>.*"translatedFileUrl"'),
    "tuning": ("", r"(?s)(bleu [\d.]+ ± .*){2}"),
    "workflow": ("snakemake --cores 1 manual.ja; cat manual.ja", "[Dd]loo ?godo"),
}


@pytest.fixture(scope="module")
def readers_project(tmp_path_factory):
    """A built project, with the other files that the examples name."""
    folder, chance = tmp_path_factory.mktemp("reader") / "project", random.Random(9)
    preorder("init", folder)
    for seed, (name, count) in enumerate({"train": 1500, "dev": 30, "test": 40}.items()):
        for language in ("ja", "de"):
            toy_project.write_corpus(folder / "data" / name, count, seed, language)
    settings = toy_project.config() | {"decoding": {}}
    sets = settings["pairs"].pop("en-xx")
    for pair, system in {"en-ja": "neural", "en-de": "contextual"}.items():
        settings["pairs"][pair] = sets | {"systems": [system]}
    toy_project.write_config(folder, settings)
    snakemake(folder, "--cores", 32, "all")

    reviewed = dict(toy_project.sentence_pair(chance) for _ in range(150))
    tree = "1\tdogs\t_\tNOUN\tNNS\t_\t2\tnsubj\t_\t_\n2\tbark\t_\tVERB\tVBP\t_\t0\troot\t_\t_\n\n"
    files = {
        "pl.po": EMPTY_ENTRY,
        "ja.po": EMPTY_ENTRY,
        "reviewed/de.po": "".join(f'msgid "{a}"\nmsgstr "{b}"\n\n' for a, b in reviewed.items()),
        "corrections.tsv": "The cat sleeps.\tDie Katze schläft.\n",
        "values/strings.xml": (
            '<resources><string name="a">The old dog sees the cat.</string></resources>'
        ),
        "values-pl/strings.xml": "",
        "manual.en": "The old dog sees the cat.\n",
        "ud/en-train.conllu": tree * 12,
    }
    for name, text in files.items():
        (folder / name).parent.mkdir(exist_ok=True)
        (folder / name).write_text(text)
    (folder / "model").symlink_to(MODEL)
    (folder / "benchmarks").symlink_to(SHIPPED / "benchmarks")
    return folder


def runnable(example):
    """With our names for its placeholders, and what the text beside it tells the reader to do."""
    code = example.code
    for placeholder, value in PLACEHOLDERS.items():
        code = code.replace(placeholder, value)
    if code.startswith("rule "):
        return example._replace(language="sh", code=f"cat >> Snakefile <<'END'\n\n{code}END")
    if example.language == "python":
        return example._replace(code=AS_AT_THE_PROMPT.format(code))
    if code.startswith("preorder serve"):
        with socket.create_server(("127.0.0.1", 0)) as free:
            port = free.getsockname()[1]
        serve, calls = code.replace(":5000", f":{port}").split("\n", 1)
        wait = f"curl -s --retry 60 --retry-delay 1 --retry-connrefused localhost:{port}/health"
        code = f"{serve} --port {port} &\ntrap 'kill $!' EXIT\n{wait}\n{calls}"
    return example._replace(code=code)


@pytest.mark.parametrize("page", sorted({x.page for x in COMMANDS if not x.is_experiment}))
def test_a_pages_examples_work(readers_project, tmp_path, page):
    folder = shutil.copytree(readers_project, tmp_path / "project", symlinks=True)
    blocks = [runnable(x) for x in COMMANDS if x.page == page and not x.is_experiment]
    showing, expected = OUTCOMES[page]
    assert re.search(expected, run(f"{script(blocks)}\n{showing}", folder, PATH=PATH))


@pytest.mark.parametrize("example", [x for x in COMMANDS if x.is_experiment], ids=str)
def test_an_experiment_is_planned_and_a_benchmark_takes_its_arguments(
    example, shared_data, tmp_path
):
    folder = tmp_path / "clone"
    shutil.copytree(SHIPPED / "experiments", folder / "experiments")
    (tmp_path / "shared").symlink_to(shared_data.parent)
    (folder / "benchmarks").symlink_to(SHIPPED / "benchmarks")
    parsing = Path(__file__).with_name("parse_arguments.py")
    stand_ins = (
        f'snakemake() {{ command snakemake -s "{SHIPPED}/Snakefile" --dry-run "$@"; }}\n'
        f'python() {{ "{sys.executable}" "{parsing}" "$@"; }}\n'
    )
    printed = run(stand_ins + runnable(example).code, folder, PATH=PATH)
    assert printed.count("rule report:") == example.code.count("snakemake ")
    assert printed.count("main takes") == example.code.count("python ")
