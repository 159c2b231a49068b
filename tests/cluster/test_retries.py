"""Snakemake with the generic profile, on jobs that are really killed."""

import os
import signal
import time
from concurrent.futures import ThreadPoolExecutor

import pytest

from preorder.cli.project import init
from tests.cluster.generic import ARGUMENTS, path_with_scheduler
from tests.commands import snakemake

SNAKEFILE = """
rule:
    output: "done.txt"
    resources: mem_mb=lambda wildcards, attempt: 100 * attempt, runtime=1
    shell: "echo $$ >> started.txt; test {resources.mem_mb} = 200 || sleep 60; touch {output}"
"""


@pytest.fixture
def project(tmp_path):
    folder = tmp_path / "a projéct"
    init(folder)
    (folder / "Snakefile").write_text(SNAKEFILE)
    profile = folder / "profiles/generic/config.yaml"
    profile.write_text(profile.read_text().replace("seconds: 20", "seconds: 1"))
    return folder


def first_line(file):
    deadline = time.monotonic() + 60
    while not (file.exists() and file.read_text().endswith("\n")):
        assert time.monotonic() < deadline, file
        time.sleep(0.05)
    return file.read_text().splitlines()[0]


def slow(*values):
    return pytest.param(*values, marks=pytest.mark.slow)


@pytest.mark.parametrize(
    ("state", "sent", "qstat"),
    [
        ("running", signal.SIGKILL, True),
        slow("running", signal.SIGKILL, False),
        slow("running", signal.SIGTERM, False),
        slow("waiting", signal.SIGKILL, True),
    ],
)
def test_a_killed_job_is_retried_with_more_memory(project, state, sent, qstat):
    hold = project / "hold"
    if state == "waiting":
        hold.touch()
    with ThreadPoolExecutor() as pool:
        build = pool.submit(snakemake, project, *ARGUMENTS, PATH=path_with_scheduler(qstat))
        job = int(first_line(project / "job-ids.txt").removesuffix(".server"))
        if state == "running":
            first_line(project / "started.txt")
        os.killpg(job, sent)
        hold.unlink(missing_ok=True)
        build.result()
    assert (project / "done.txt").exists()
    first, second = (project / "submitted.txt").read_text().splitlines()
    assert "mem=100mb" in first
    assert "mem=200mb" in second
