"""The toy project, built on each kind of cluster and in conda's environment."""

import os
import re
import shutil
import subprocess
import sys

import pytest

from tests import toy_project
from tests.cluster.generic import ARGUMENTS, HERE, path_with_scheduler
from tests.commands import snakemake

pytestmark = pytest.mark.slow


def scores(project):
    return (project / "results/scores.tsv").read_text()


@pytest.fixture
def project(tmp_path):
    return toy_project.create(tmp_path / "project")


def test_slurm_gives_the_same_scores(built, project):
    if not shutil.which("slurmctld") or os.geteuid() != 0:
        pytest.skip("needs root, and Debian's slurmctld, slurmd, slurm-client and munge")
    command = [sys.executable, "-m", "snakemake", "all", "--profile", "profiles/slurm"]
    # This SLURM keeps no accounts, and its jobs are short.
    command += ["--slurm-status-command", "squeue", "--slurm-no-account"]
    command += ["--slurm-init-seconds-before-status-checks", "2"]
    command += ["--seconds-between-status-checks", "1"]
    subprocess.run([HERE / "one-node-slurm.sh", *command], cwd=project, check=True)
    assert scores(project) == scores(built)


def test_a_scheduler_with_only_a_submit_command_gives_the_same_scores(built, tmp_path):
    """SLURM runs every rule. This runs a few, among them a group of jobs and local ones."""
    project = shutil.copytree(built, tmp_path / "project", symlinks=True)
    for folder in ("results", "work/steps/extract", "work/steps/score"):
        shutil.rmtree(project / folder)
    snakemake(project, "all", *ARGUMENTS, PATH=path_with_scheduler(qstat=False))
    assert scores(project) == scores(built)
    assert re.search(r"ncpus=16:mem=\d+mb", (project / "submitted.txt").read_text())


def test_conda_environments_give_the_same_scores(built, project):
    if not shutil.which("conda"):
        pytest.skip("needs conda on PATH")
    snakemake(project, "all", "--cores", 32, "--sdm", "conda")
    assert scores(project) == scores(built)
    assert list(project.glob(".snakemake/conda/*/lib/python3.*/site-packages/torch-*"))
