"""The whole package, installed by pip in a fresh environment."""

import shutil
import sys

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


def installed(package, python, tmp_path):
    """An environment with the package, and a project in which the demo has been planned."""
    if not (interpreter := shutil.which(f"python{python}")):
        pytest.skip(f"needs python{python} on PATH")
    environment = Environment(tmp_path / "environment", interpreter)
    environment.add_cpu_torch()
    pins = tmp_path / "pins.txt"
    pins.write_text("".join(f"{name}=={PINS[name]}\n" for name in PINS if name != "torch"))
    environment.install("--constraint", pins, f"preorder[ja] @ {package}")

    project = tmp_path / "project"
    environment.run("preorder", "init", project)
    assert "rule report:" in environment.run("snakemake", "--dry-run", "all", cwd=project).stdout
    return environment, project


def test_an_installation_from_git_starts_a_project(tmp_path):
    """The versions of Python on either side of this one go on to build."""
    environment, project = installed(f"git+{SHIPPED.as_uri()}", "3.12", tmp_path)
    toy_project.write_data(project)
    toy_project.write_config(project, toy_project.config())
    environment.run("snakemake", "--cores", 2, "all", "--until", "tokenize", cwd=project)
    assert len(list(project.glob("work/steps/tokenize/*"))) == 2


def test_an_installed_wheel_builds_a_project(built, tmp_path):
    run("build", "-o", tmp_path, SHIPPED)
    environment, project = installed(next(tmp_path.glob("*.whl")).as_uri(), "3.13", tmp_path)
    shutil.copytree(built / "data", project / "data")
    shutil.copy(built / "config.yaml", project)
    environment.run("snakemake", "--cores", 32, "all", cwd=project)
    scores = "results/scores.tsv"
    assert (project / scores).read_text() == (built / scores).read_text()
    model = project / "results/en-xx/neural/model"
    done = environment.run("preorder", "translate", model, stdin="The old dog sees the cat.")
    assert done.stdout == "Dloo godo ga taco wo seeso.\n"


def test_the_oldest_versions_that_the_bounds_allow(tmp_path):
    if sys.version_info[:2] != (3, 11):
        pytest.skip("needs Python 3.11: the oldest versions have no wheels for later ones")
    extras = [extra for extra in EXTRAS if extra != "cluster"]  # its plugin needs a recent NumPy
    oldest = [f"{name}=={lower_bound(each)}" for name, each in requirements(*extras).items()]
    environment = Environment(tmp_path / "environment")
    environment.add_cpu_torch()
    tools = ["--constraint", SHIPPED / "envs/requirements-dev.txt", *TEST_TOOLS]
    environment.install(*oldest, *tools, "--editable", f"{SHIPPED}[{','.join(extras)}]")
    for tests in (TESTS_OF_LIBRARIES, [EFLOMAL_TEST, "-m", "slow"]):
        environment.run("pytest", *tests, "--basetemp", tmp_path / "tests", cwd=SHIPPED)
