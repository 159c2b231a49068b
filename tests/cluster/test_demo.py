"""The demo, installed and run in each of the ways that the manual gives."""

import os
import shutil
import subprocess
import sys
from pathlib import Path

import pytest

from preorder.config.locations import SHIPPED
from tests.commands import preorder, snakemake

pytestmark = pytest.mark.slow

HERE = Path(__file__).parent


def scores(project):
    return (project / "results/scores.tsv").read_text()


@pytest.fixture
def project(tmp_path):
    preorder("init", tmp_path / "project")
    return tmp_path / "project"


def test_slurm_gives_the_same_scores(demo, project):
    if not shutil.which("slurmctld") or os.geteuid() != 0:
        pytest.skip("needs root, and Debian's slurmctld, slurmd, slurm-client and munge")
    command = [sys.executable, "-m", "snakemake", "all", "--profile", "profiles/slurm"]
    # This SLURM keeps no accounts, and its jobs are short.
    command += ["--slurm-status-command", "squeue", "--slurm-no-account"]
    command += ["--slurm-init-seconds-before-status-checks", "2"]
    command += ["--seconds-between-status-checks", "1"]
    subprocess.run([HERE / "one-node-slurm.sh", *command], cwd=project, check=True)
    assert scores(project) == scores(demo)


def test_a_generic_scheduler_gives_the_same_scores(demo, project):
    arguments = ("all", "--profile", "profiles/generic", "--seconds-between-status-checks", 1)
    snakemake(project, *arguments, PATH=f"{HERE}{os.pathsep}{os.environ['PATH']}")
    assert scores(project) == scores(demo)
    assert "ncpus=16:mem=" in (project / "submitted.txt").read_text()


def test_conda_environments_give_the_same_scores(demo, project):
    if not shutil.which("conda"):
        pytest.skip("needs conda on PATH")
    snakemake(project, "all", "--cores", 32, "--sdm", "conda")
    assert scores(project) == scores(demo)


@pytest.mark.parametrize(("origin", "python"), [("wheel", "3.12"), ("git", "3.13")])
def test_a_clean_installation_runs_the_demo(origin, python, tmp_path):
    """Other versions of Python are used where they are on PATH."""
    environment = tmp_path / "environment"
    interpreter = shutil.which(f"python{python}") or sys.executable
    subprocess.run([interpreter, "-m", "venv", environment], check=True)
    package = f"git+{SHIPPED.as_uri()}"
    if origin == "wheel":
        subprocess.run([sys.executable, "-m", "build", "-o", tmp_path, SHIPPED], check=True)
        package = next(tmp_path.glob("*.whl")).as_uri()

    def installed(program, *arguments, cwd=tmp_path, **options):
        command = [environment / "bin" / program, *arguments]
        return subprocess.run(command, cwd=cwd, check=True, text=True, **options)

    pins = SHIPPED / "envs/requirements.txt"
    installed("pip", "install", "--quiet", "--constraint", pins, f"preorder[ja] @ {package}")
    installed("preorder", "init", "project")
    installed("snakemake", "--cores", "32", "all", cwd=tmp_path / "project")
    model = "project/results/en-ja/neural/model"
    done = installed("preorder", "translate", model, input="Invalid volume.", capture_output=True)
    assert "ボリューム" in done.stdout
