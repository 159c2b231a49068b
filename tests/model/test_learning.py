import pickle
import shutil
import signal
import sqlite3
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor

import pytest

from preorder import Message, PreorderError, Translator
from tests import toy_project
from tests.commands import preorder, snakemake

LESSON = [
    ("The wizard sees the cat.", "Merlino ga taco wo seeso."),
    ("The dog helps the wizard.", "Godo ga merlino wo spleho."),
    ("The old dog sees the cat.", "Quite otherwise!"),
]
SOURCES, TARGETS = map(list, zip(*LESSON, strict=True))
OTHER, ITS_TRANSLATION = "The king calls the wizard.", "Gniko ga merlino wo sllaco."


@pytest.fixture
def copy(model, tmp_path):
    return shutil.copytree(model, tmp_path / "model")


def written(path, pairs):
    path.write_text("".join(f"{source}\t{target}\n" for source, target in pairs))
    return path


def test_training_pairs_come_back_and_test_pairs_do_not(built, model):
    translator = Translator.load(model)
    for name, origin in (("train", "memory"), ("test", "machine")):
        lines = (built / f"data/{name}.en").read_text().splitlines()
        found = [best for (best,) in translator.nbest(lines)]
        assert sum(each.origin == origin for each in found) > 0.9 * len(lines)
        assert all((each.confidence >= 0.9) == (each.origin == "memory") for each in found)
    line = (built / "data/train.en").read_text().splitlines()[0]
    assert Translator.load(model, memory=False).nbest([line])[0][0].origin == "machine"


def test_learnt_pairs_win_serve_others_and_leave_the_rest_alone(built, copy, tmp_path):
    lines = [x for x in (built / "data/dev.en").read_text().splitlines() if "wizard" not in x]
    before = Translator.load(copy).nbest([*lines, "The wizard."], 3)
    preorder("learn", copy, written(tmp_path / "new.tsv", LESSON))
    translator = Translator.load(copy)
    assert translator.translate([*SOURCES, OTHER]) == [*TARGETS, ITS_TRANSLATION]
    unrelated = [
        n
        for n, line in enumerate(lines)
        if not {*line[:-1].split()} & {*" ".join(SOURCES).replace(".", "").split()} - {"the", "The"}
    ]
    assert unrelated
    assert translator.nbest([lines[n] for n in unrelated], 3) == [before[n] for n in unrelated]
    assert preorder("translate", copy, "--no-memory", stdin=OTHER).stdout == f"{ITS_TRANSLATION}\n"
    assert "learnt" in preorder("explain", copy, OTHER).stdout


def test_the_library_learns_at_once_from_many_threads_and_for_good(copy):
    translator = Translator.load(copy)
    pickle.loads(pickle.dumps(translator))
    with ThreadPoolExecutor(3) as pool:
        assert list(pool.map(lambda pair: translator.learn([pair]), LESSON)) == [1, 1, 1]
    translator.learn({SOURCES[2]: "Better.", Message("Open", context="state"): "Offen"})
    expected = [*TARGETS[:2], "Better.", "Offen"]
    for each in (translator, Translator.load(copy), pickle.loads(pickle.dumps(translator))):
        assert each.translate([*SOURCES, "Open"]) == expected
    glossary = Translator.load(copy, glossary={"wizard": "Zauberer"})
    assert "Zauberer" in glossary.translate(SOURCES[:1])[0]


@pytest.mark.parametrize("system", ["baseline", "contextual-lattice", "ngram-graph-pos"])
def test_a_format_1_model_learns_too(released, tmp_path, system):
    translator = Translator.load(shutil.copytree(released / system, tmp_path / "model"))
    translator.learn([*LESSON, ("%s", "%s"), ("word " * 300, "long")])
    assert translator.translate([*SOURCES, "word " * 300]) == [*TARGETS, "long"]
    (found,) = translator.nbest([OTHER])[0]
    assert "merlino" in found.text.lower()
    assert 0 < found.confidence < 0.9


@pytest.mark.parametrize(
    ("pairs", "message"),
    [
        ([], "nothing to learn"),
        ([("Open", " ")], "nothing to learn"),
        (["ab"], "pair 1 must be a source and its translation"),
        ([("Open", None)], "must be a str"),
        (7, "expected a corpus's path or a list of pairs"),
        ("missing.tsv", "does not exist"),
        ([("a", "b")] * 50_001, "can learn 50,000 pairs in all"),
        (
            [toy_project.sentence_pair(toy_project.random.Random(n))[::-1] for n in range(60)],
            "swapped",
        ),
    ],
)
def test_what_cannot_be_learnt_is_refused_and_leaves_nothing(copy, pairs, message):
    with pytest.raises(PreorderError, match=message):
        Translator.load(copy).learn(pairs)
    assert not (copy / "learnt.sqlite").exists()


KILLED_IN_A_TRANSACTION = """
import os, sqlite3, sys
database = sqlite3.connect(sys.argv[1], isolation_level=None)
database.execute("PRAGMA cache_size = 1")
database.execute("BEGIN")
database.execute("UPDATE lessons SET approved = ?", ["x" * 1_000_000])
os.kill(os.getpid(), 9)
"""


def test_a_kill_while_writing_leaves_the_earlier_lessons_and_damage_is_named(copy):
    Translator.load(copy).learn(LESSON)
    file = copy / "learnt.sqlite"
    done = subprocess.run([sys.executable, "-c", KILLED_IN_A_TRANSACTION, file], check=False)
    assert done.returncode == -signal.SIGKILL
    assert Translator.load(copy).translate(SOURCES) == TARGETS
    sqlite3.connect(file).execute("PRAGMA user_version = 9")
    with pytest.raises(PreorderError, match="upgrade preorder"):
        Translator.load(copy)
    file.write_bytes(b"damaged" * 1000)
    with pytest.raises(PreorderError, match=r"learnt\.sqlite"):
        Translator.load(copy)


def test_a_rebuild_keeps_what_was_learnt_even_after_a_kill_between_its_renames(built, tmp_path):
    project = shutil.copytree(built, tmp_path / "project", symlinks=True)
    model = project / "results/en-xx/neural/model"
    stale = Translator.load(model)
    stale.learn(LESSON)
    assert "Nothing to be done" in (lambda x: x.stdout + x.stderr)(snakemake(project, "-n", "all"))
    model.rename(model.with_name(".replaced.model"))
    toy_project.write_config(
        project, toy_project.config() | {"memory": False, "systems": ["neural"]}
    )
    snakemake(project, "--cores", 2, "models")
    assert not (model / "memory").exists()
    assert Translator.load(model).translate([*SOURCES, OTHER]) == [*TARGETS, ITS_TRANSLATION]
    with pytest.raises(PreorderError, match="has changed since it was loaded"):
        stale.learn(LESSON)


OVERWRITTEN = """
import pathlib, sys
from preorder import Translator
translator = Translator.load(sys.argv[1])
for file in pathlib.Path(sys.argv[1]).rglob("*.*"):
    file.write_bytes(b"")
print(*translator.translate(sys.stdin.read().splitlines()), sep="\\n")
"""


def test_a_loaded_model_goes_on_when_its_files_are_overwritten(built, model, copy):
    lines = (built / "data/test.en").read_text() + (built / "data/train.en").read_text()[:500]
    command = [sys.executable, "-c", OVERWRITTEN, copy]
    done = subprocess.run(command, input=lines, capture_output=True, text=True, check=True)
    assert done.stdout.splitlines() == Translator.load(model).translate(lines.splitlines())
