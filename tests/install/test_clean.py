"""The whole package, installed by pip in a fresh environment."""

import shutil
import sys

import pytest

from preorder.config.locations import SHIPPED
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
    "tests/corpus/test_tokenizers.py",
    "tests/evaluate",
    "tests/install/with_spacy.py",
    "tests/model/test_localization.py",
    "tests/released/test_models.py::test_a_released_model_gives_its_released_results",
    "tests/reorder/test_linear.py",
    "tests/report/test_report.py",
    "tests/serve",
    "tests/syntax/test_stanza_backend.py",
]
EFLOMAL_TEST = "tests/align/test_aligner.py::test_eflomal_learns_a_cipher"
TEST_TOOLS = ["pytest", "pytest-xdist", "playwright", "httpx", "libretranslatepy", "nltk"]


@pytest.mark.parametrize(("origin", "python"), [("wheel", "3.12"), ("git", "3.13")])
def test_a_clean_installation_builds_a_project(built, origin, python, tmp_path):
    if not (interpreter := shutil.which(f"python{python}")):
        pytest.skip(f"needs python{python} on PATH")
    package = f"git+{SHIPPED.as_uri()}"
    if origin == "wheel":
        run("build", "-o", tmp_path, SHIPPED)
        package = next(tmp_path.glob("*.whl")).as_uri()
    environment = Environment(tmp_path / "environment", interpreter)
    environment.add_cpu_torch()
    pins = tmp_path / "pins.txt"
    pins.write_text("".join(f"{name}=={PINS[name]}\n" for name in PINS if name != "torch"))
    environment.install("--constraint", pins, f"preorder[ja] @ {package}")

    project = tmp_path / "project"
    environment.run("preorder", "init", project)
    environment.run("snakemake", "--dry-run", "all", cwd=project)  # the demo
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
