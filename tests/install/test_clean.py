"""The whole package, installed by pip in a fresh environment."""

import shutil

import pytest

from preorder.config.locations import SHIPPED
from tests import toy_project
from tests.commands import run
from tests.install.declared import EXTRAS, PINS, lower_bound, requirements
from tests.install.environment import Environment

pytestmark = pytest.mark.slow

# Between them these reach each library. Some build the toy project.
TESTS_OF_LIBRARIES = [
    "tests/cli",
    "tests/config",
    "tests/corpus/test_archives.py",
    "tests/corpus/test_reading.py",
    "tests/corpus/test_tables.py",
    "tests/corpus/test_tokenizers.py",
    "tests/documents",
    "tests/evaluate",
    "tests/install/with_spacy.py",
    "tests/messages",
    "tests/model/test_localization.py",
    "tests/released/test_models.py::test_a_released_model_gives_its_released_results",
    "tests/reorder/test_linear.py",
    "tests/report/test_report.py",
    "tests/serve",
    "tests/syntax/test_stanza_backend.py",
]
EFLOMAL_TEST = "tests/align/test_aligner.py::test_eflomal_learns_a_cipher"
TEST_TOOLS = ["pytest", "pytest-xdist", "playwright", "httpx", "libretranslatepy", "nltk", "polib"]


def installed(package, tmp_path):
    """An environment with the package, and a project in which the demo has been planned."""
    environment = Environment(tmp_path / "environment")
    environment.borrow_torch()
    pins = tmp_path / "pins.txt"
    pins.write_text("".join(f"{name}=={PINS[name]}\n" for name in PINS if name != "torch"))
    environment.install("--constraint", pins, f"preorder[ja] @ {package}")

    project = tmp_path / "project"
    environment.run("preorder", "init", project)
    assert "rule report:" in environment.run("snakemake", "--dry-run", "all", cwd=project).stdout
    return environment, project


def test_an_installation_from_git_starts_a_project(tmp_path):
    environment, project = installed(f"git+{SHIPPED.as_uri()}", tmp_path)
    toy_project.write_data(project)
    toy_project.write_config(project, toy_project.config())
    environment.run("snakemake", "--cores", 2, "all", "--until", "tokenize", cwd=project)
    assert len(list(project.glob("work/steps/tokenize/*"))) == 2


def test_an_installed_wheel_builds_a_project(built, tmp_path):
    run("build", "-o", tmp_path, SHIPPED)
    environment, project = installed(next(tmp_path.glob("*.whl")).as_uri(), tmp_path)
    shutil.copytree(built / "data", project / "data")
    shutil.copy(built / "config.yaml", project)
    environment.run("snakemake", "--cores", 32, "all", cwd=project)
    scores = "results/scores.tsv"
    assert (project / scores).read_text() == (built / scores).read_text()
    model = project / "results/en-xx/neural/model"
    done = environment.run("preorder", "translate", model, stdin="The old dog sees the cat.")
    assert done.stdout == "Dloo godo ga taco wo seeso.\n"


def test_every_extra_at_its_lower_bound(tmp_path):
    oldest = [f"{name}=={lower_bound(each)}" for name, each in requirements(*EXTRAS).items()]
    environment = Environment(tmp_path / "environment")
    environment.borrow_torch()
    tools = ["--constraint", SHIPPED / "envs/requirements-dev.txt", *TEST_TOOLS]
    environment.install(*oldest, *tools, "--editable", f"{SHIPPED}[{','.join(EXTRAS)}]")
    for tests in (TESTS_OF_LIBRARIES, [EFLOMAL_TEST, "-m", "slow"]):
        environment.run("pytest", *tests, "--basetemp", tmp_path / "tests", cwd=SHIPPED)
