"""Kernels, and the cache of their machine code."""

import os
import shutil
import subprocess
import sys
from pathlib import Path

import numba
import numpy as np
import pytest

import preorder
from preorder.core import compiled, kernel_cache

CALLER = """
from preorder.core.compiled import kernel
from preorder.core.trial_callee import step

@kernel
def run(value):
    return step(value)
"""
CALLEE = """
from preorder.core.compiled import inline

@inline
def step(value):
    return value + {}
"""
SCRIPT = "from preorder.core.trial_caller import run; print(run(1), len(run.stats.cache_hits))"


def test_the_cache_follows_edits_to_a_callee_and_serves_jobs_that_start_together(tmp_path):
    core = shutil.copytree(Path(compiled.__file__).parent, tmp_path / "preorder" / "core")
    shutil.copy(preorder.__file__, core.parent)
    (core / "trial_caller.py").write_text(CALLER)
    environment = os.environ | {"NUMBA_CACHE_DIR": str(tmp_path / "cache"), "PYTHONPATH": ""}

    def results(addend, jobs=1):
        """What each job computed, and whether it found the code compiled."""
        (core / "trial_callee.py").write_text(CALLEE.format(addend))
        command, options = [sys.executable, "-B", "-c", SCRIPT], {"cwd": tmp_path, "text": True}
        started = [
            subprocess.Popen(command, env=environment, stdout=subprocess.PIPE, **options)
            for _ in range(jobs)
        ]
        return sorted(job.communicate()[0].strip() for job in started)

    assert results(1, jobs=2) == ["2 0", "2 1"]
    assert results(1) == ["2 1"]
    assert results(5) == ["6 0"]


def test_compiling_is_announced_once_and_needs_no_cache_that_can_be_written(tmp_path):
    script = (
        "import logging; logging.basicConfig(level='INFO')\n"
        "from preorder.core import compiled, hashing\n"
        "mix = compiled.kernel(hashing.mix)\n"
        "print(mix(1, 2), mix(1, True))"
    )

    def run(cache):
        environment = os.environ | {"NUMBA_CACHE_DIR": str(cache), "TMPDIR": str(tmp_path)}
        command = [sys.executable, "-c", script]
        return subprocess.run(command, env=environment, capture_output=True, text=True, check=True)

    (tmp_path / "file").touch()
    cold, warm, blocked = (run(tmp_path / name) for name in ("cache", "cache", "file/cache"))
    assert cold.stdout == warm.stdout == blocked.stdout
    assert [x.stderr.count(kernel_cache.COMPILING) for x in (cold, warm, blocked)] == [1, 0, 1]
    assert "set NUMBA_CACHE_DIR" in blocked.stderr
    assert {path.name for path in tmp_path.iterdir()} == {"cache", "file"}


def test_what_a_read_only_cache_holds_is_used(tmp_path, monkeypatch):
    def refuse(**_):
        raise PermissionError  # as root, no mode of the folder would

    monkeypatch.setenv("NUMBA_CACHE_DIR", str(tmp_path))
    kept = kernel_cache.folder_of.__wrapped__(compiled.__name__)
    (kept / "core").mkdir()
    (kept / "core/step.nbi").write_text("index")
    monkeypatch.setattr(kernel_cache.tempfile, "TemporaryFile", refuse)
    copy = kernel_cache.folder_of.__wrapped__(compiled.__name__)
    assert (copy != kept, (copy / "core/step.nbi").read_text()) == (True, "index")


@pytest.fixture
def own_cache(tmp_path, monkeypatch):
    monkeypatch.setattr(compiled, "folder_of", lambda _: tmp_path)


@pytest.mark.usefixtures("own_cache")
def test_a_kernel_leaves_the_hosts_numba_as_it_was_and_divides_as_numpy_does():
    before = numba.config.CACHE_DIR

    @compiled.kernel
    def ratio(count):
        return np.ones(count).sum() / count

    assert np.isnan(ratio(0))
    assert before == numba.config.CACHE_DIR


@pytest.mark.usefixtures("own_cache")
def test_a_hot_function_may_not_allocate():
    @compiled.hot
    def total(count):
        return np.ones(count).sum()

    with pytest.raises(numba.TypingError, match="ones"):
        total(3)
