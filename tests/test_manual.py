"""The README's and the tutorial's examples, run as they are written."""

import os
import random
import re
import subprocess
import sys
from pathlib import Path

import pytest
import yaml

from preorder.config.loading import load_studies
from preorder.config.locations import SHIPPED
from preorder.config.presets import PRESETS
from tests import toy_project

PATH = f"{Path(sys.executable).parent}{os.pathsep}{os.environ['PATH']}"


def script(page):
    """A page's blocks as one shell script. A YAML block is the config."""
    forms = {
        "sh": "{}",
        "python": "python <<'END'\n{}END",
        "yaml": "cat > config.yaml <<'END'\n{}END",
    }
    blocks = re.findall(r"^```(\w+)\n(.*?)^```", page.read_text(), re.MULTILINE | re.DOTALL)
    return "\n".join(forms[language].format(code) for language, code in blocks if language in forms)


def run(text, folder, **environment):
    command = ["bash", "-eo", "pipefail", "-c", text]
    options = {"cwd": folder, "env": os.environ | environment, "text": True}
    return subprocess.run(command, stdout=subprocess.PIPE, check=True, **options).stdout


@pytest.mark.slow
def test_tutorial(tmp_path):
    for seed, (name, count) in enumerate({"train": 1500, "test": 40}.items()):
        toy_project.write_corpus(tmp_path / "corpus" / name, count, seed, target="es")
    printed = run(script(SHIPPED / "docs/tutorial.md"), tmp_path, PATH=PATH)
    assert "Translation: Dloo godo ga taco wo seeso." in printed
    assert "perro" in printed
    assert "\ntrigram " in printed
    assert len((tmp_path / "project/test.es").read_text().splitlines()) == 40


@pytest.mark.slow
def test_catalog_tutorial(tmp_path):
    chance, catalog = random.Random(0), tmp_path / "locale/de/LC_MESSAGES/app.po"
    pairs = dict(toy_project.sentence_pair(chance) for _ in range(1500))
    pairs["The old old dog sees the cat."] = ""
    entries = (f'msgid "{source}"\nmsgstr "{target}"\n\n' for source, target in pairs.items())
    catalog.parent.mkdir(parents=True)
    catalog.write_text("".join(entries))
    printed = run(script(SHIPPED / "docs/catalogs.md"), tmp_path, PATH=PATH)
    assert re.search(r'machine, confidence .*\n#, fuzzy\n.*\nmsgstr "Dloo dloo godo ga', printed)
    assert (tmp_path / "translator/results/en-de/contextual/model/learnt.sqlite").exists()


@pytest.mark.slow
def test_readme_in_a_fresh_clone_with_nothing_beside_it(tmp_path):
    subprocess.run(["git", "clone", "--quiet", SHIPPED, tmp_path / "clone"], check=True)
    # Every test is collected. Those that are run need no build, and some must skip without corpora.
    subset = "-k 'test_estimate or test_declared or test_manual'"
    printed = run(script(SHIPPED / "README.md"), tmp_path / "clone", PYTEST_ADDOPTS=subset)
    assert re.search(r"ボリューム %\(name\)s .*できません。", printed)
    assert " passed" in printed


def test_the_systems_page_has_every_preset_and_valid_examples():
    page = (SHIPPED / "docs/systems.md").read_text()
    assert [name for name in PRESETS if f"`{name}`" not in page] == []
    pairs = {"pairs": {"en-ja": {"train": "train", "dev": "dev", "test": "test"}}}
    examples = re.findall(r"^```yaml\n(.*?)^```", page, re.MULTILINE | re.DOTALL)
    built = [
        " ".join([*study.systems, *study.outside])
        for example in examples
        for study in load_studies(pairs | yaml.safe_load(example), check_files=False).values()
    ]
    assert {"baseline trigram", "trigram neural", "baseline trigram paper"} < set(built)


@pytest.mark.parametrize(
    "page", [SHIPPED / "README.md", *sorted(SHIPPED.glob("docs/*.md"))], ids=lambda page: page.name
)
def test_links_lead_somewhere(page):
    for target in re.findall(r"\]\((?!https?:)([^)#]+)", page.read_text()):
        assert (page.parent / target).exists(), target
