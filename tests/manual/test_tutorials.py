"""The README and the tutorials, followed from top to bottom."""

import random
import re
import subprocess

import pytest

from preorder.config.locations import SHIPPED
from tests import toy_project
from tests.manual.pages import PATH, examples, run, script

pytestmark = pytest.mark.slow


def test_tutorial(tmp_path):
    for seed, (name, count) in enumerate({"train": 1500, "test": 40}.items()):
        toy_project.write_corpus(tmp_path / "corpus" / name, count, seed, target="es")
    printed = run(script(examples("tutorial")), tmp_path, PATH=PATH)
    assert "Translation: Dloo godo ga taco wo seeso." in printed
    assert "perro" in printed
    assert "\ntrigram " in printed
    assert len((tmp_path / "project/test.es").read_text().splitlines()) == 40


def test_catalog_tutorial(tmp_path):
    chance, catalog = random.Random(0), tmp_path / "locale/de/LC_MESSAGES/app.po"
    pairs = dict(toy_project.sentence_pair(chance) for _ in range(1500))
    pairs["The old old dog sees the cat."] = ""
    entries = (f'msgid "{source}"\nmsgstr "{target}"\n\n' for source, target in pairs.items())
    catalog.parent.mkdir(parents=True)
    catalog.write_text("".join(entries))
    printed = run(script(examples("catalogs")), tmp_path, PATH=PATH)
    assert re.search(r'machine, confidence .*\n#, fuzzy\n.*\nmsgstr "Dloo dloo godo ga', printed)
    assert (tmp_path / "translator/results/en-de/contextual/model/learnt.sqlite").exists()


def test_readme_in_a_fresh_clone_with_nothing_beside_it(tmp_path):
    subprocess.run(["git", "clone", "--quiet", SHIPPED, tmp_path / "clone"], check=True)
    # Every test is collected. Those that are run need no build, and some must skip without corpora.
    subset = "-k 'test_estimate or test_declared or test_pages'"
    printed = run(script(examples("README")), tmp_path / "clone", PYTEST_ADDOPTS=subset)
    assert re.search(r"ボリューム %\(name\)s .*できません。", printed)
    assert " passed" in printed
