"""However a build is run or interrupted, it ends with the same bytes."""

import contextlib
import os
import signal
import subprocess
import sys
import time

import psutil
import pytest

from preorder.model.folder import describe
from tests import toy_project
from tests.commands import snakemake

pytestmark = pytest.mark.slow


def results(project):
    files = [project / "results/scores.tsv", *project.glob("results/*/*/model/**/*.*")]
    assert len(files) > 50
    return {file.relative_to(project): file.read_bytes() for file in files}


def kill_when(project, pattern):
    """Start a build, and kill all of it without warning once a file like `pattern` appears."""
    command = [sys.executable, "-m", "snakemake", "all", "--cores", "1", "--rerun-incomplete"]
    build = subprocess.Popen(command, cwd=project, stderr=subprocess.DEVNULL)
    while not any(project.glob(pattern)):
        assert build.poll() is None, f"the build ended before {pattern} appeared"
        time.sleep(0.01)
    main = psutil.Process(build.pid)
    main.suspend()
    for process in [*main.children(recursive=True), main]:
        with contextlib.suppress(psutil.NoSuchProcess):
            process.kill()
    build.wait()
    snakemake(project, "--unlock")


def test_one_core_a_full_disk_and_seven_kills_give_the_same_bytes_as_32_cores(built, tmp_path):
    project = toy_project.create(tmp_path)
    # As on a full disk, writes fail: here in any file past 200 kB, such as the parser's weights.
    command = f"ulimit -f 200; exec '{sys.executable}' -m snakemake all --cores 1"
    failed = subprocess.run(["bash", "-c", command], cwd=project, capture_output=True, check=False)
    assert b"File too large" in failed.stderr
    for pattern in (
        "work/logs/tokenize/*",
        "work/logs/parse/*",
        "work/steps/train_preorderer/.checkpoints.*/*/epoch-1",
        "work/logs/align/*-neural-1-*",
        "work/logs/extract/*-neural-2-*",
        "work/steps/tune/.checkpoints.*neural*/*/decode-1",
        "work/logs/bundle/*-neural-*",
    ):
        kill_when(project, pattern)
    snakemake(project, "all", "--cores", 1, "--rerun-incomplete")
    assert results(project) == results(built)


def as_in_a_terminal():
    """Its own process group, which heeds Ctrl-C even if the tests run in the background."""
    os.setsid()
    signal.signal(signal.SIGINT, signal.SIG_DFL)


@pytest.mark.parametrize("stop", [signal.SIGINT, signal.SIGKILL])
def test_a_model_outlives_the_interruption_of_its_successor(project, stop):
    model = project / "results/en-xx/neural/model"
    before, settings = results(project), toy_project.config()
    settings["decoding"]["stack_sizes"] = [7]
    toy_project.write_config(project, settings)
    command = [sys.executable, "-m", "snakemake", model, "--cores", "1"]
    logs = set(project.glob("work/logs/bundle/*"))
    build = subprocess.Popen(
        command, cwd=project, stderr=subprocess.PIPE, preexec_fn=as_in_a_terminal
    )
    while set(project.glob("work/logs/bundle/*")) == logs:
        assert build.poll() is None
        time.sleep(0.005)
    os.killpg(build.pid, stop)
    said = build.communicate()[1].decode()
    assert build.returncode != 0
    assert ("Interrupted. To go on" in said) == (stop == signal.SIGINT)
    assert "KeyboardInterrupt" not in said
    assert results(project) == before

    snakemake(project, "--unlock")
    snakemake(project, model, "--cores", 1, "--rerun-incomplete")
    assert describe(model).search.stack_size == 7
