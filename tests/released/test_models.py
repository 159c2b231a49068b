import json
import shutil
import subprocess
import sys
from pathlib import Path

import pytest

from preorder.core import storage
from tests.released.outputs import outputs

HERE = Path(__file__).parent
EXPECTED = json.loads((HERE / "outputs.json").read_text())
LINES = (HERE / "lines.txt").read_text().splitlines()


@pytest.mark.parametrize("name", EXPECTED)
def test_a_released_model_gives_its_released_results(released, name):
    found, expected = outputs(released / name, LINES), EXPECTED[name]
    assert found["translations"] == expected["translations"]
    assert found["reordered"] == expected["reordered"]
    for own, row in zip(found["scores"], expected["scores"], strict=True):
        assert own[: len(row)] == pytest.approx(row, abs=1e-3)  # that release cut some lists short


def without_training_libraries(script, *arguments):
    blocked = "torch stanza spacy snakemake pandas".split()
    start = f"import sys; sys.modules |= dict.fromkeys({blocked})\n"
    command = [sys.executable, "-c", start + script, *map(str, arguments)]
    return subprocess.run(command, input=LINES[1], capture_output=True, text=True, check=False)


def test_every_model_works_without_the_training_libraries(released):
    script = """
from preorder import Reorderer, Translator
from preorder.explain.explanation import explain
line = input()
for model in sys.argv[1:]:
    translator = Translator.load(model, glossary={"zebra": "arbezo"})
    translator.nbest([line], 2), Reorderer.load(model).reorder([line]), explain(translator, line)
    print(translator.translate([line])[0])"""
    names = [name for name in EXPECTED if name != "moses"]
    done = without_training_libraries(script, *(released / name for name in [*names, "moses"]))
    expected = [EXPECTED[name]["translations"][1] for name in names]
    assert (done.returncode, done.stdout.splitlines()[:-1]) == (0, expected), done.stderr


COMMAND = "from preorder.cli.main import main; main()"


@pytest.mark.parametrize(
    ("command", "key"), [("translate", "translations"), ("reorder", "reordered")]
)
def test_commands_work_without_the_training_libraries(released, command, key):
    done = without_training_libraries(COMMAND, command, released / "neural")
    assert done.stdout.splitlines() == [EXPECTED["neural"][key][1]], done.stderr


def test_a_step_of_training_says_what_to_install():
    done = without_training_libraries(COMMAND, "summarize")
    assert done.stderr.startswith("preorder: this needs pandas, which is not installed")


@pytest.mark.parametrize("backend", ["stanza", "spacy"])
def test_a_model_that_needs_a_library_says_what_to_install(released, tmp_path, backend):
    model = tmp_path / "model"
    with storage.new_folder(model, *described(released / "neural")) as draft:
        shutil.copytree(released / "neural", draft, dirs_exist_ok=True)
        (draft / storage.MANIFEST).unlink()
        storage.save(draft / "parser", "parser", {}, {"backend": backend, "language": "en"})
    done = without_training_libraries(COMMAND, "translate", model)
    assert done.returncode == 1
    assert f"pip install {backend}" in done.stderr.replace("'", "")
    assert "Traceback" not in done.stderr


def described(model):
    manifest = json.loads((model / storage.MANIFEST).read_text())
    return manifest["kind"], manifest["details"]
