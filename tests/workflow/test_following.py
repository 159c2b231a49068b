"""A step is held to its recipe, and a result stays until its successor is whole."""

from dataclasses import replace
from pathlib import Path

import pytest

from preorder.core import storage
from preorder.core.errors import PreorderError
from preorder.workflow.following import following
from tests import toy_project
from tests.workflow.planning import plan


@pytest.fixture
def job(folder, monkeypatch):
    monkeypatch.chdir(folder)
    jobs = plan(folder, toy_project.config()).values()
    return next(job for job in jobs if "data/train.xx" in job.files and job.rule == "tokenize")


def run(job, step=lambda: None):
    job.save()
    with following(job.recipe):
        storage.save(Path(job.output), "text", {})
        step()


def test_a_file_that_is_rewritten_while_it_is_read_leaves_no_output(job):
    run(job)
    assert Path(job.output).exists()
    with pytest.raises(PreorderError, match=r"data/train\.xx has changed since the build began"):
        run(job, lambda: Path("data/train.xx").write_text("other"))
    assert not Path(job.output).exists()


@pytest.mark.parametrize(
    ("planned", "cause"),
    [
        ({"files": {"data/train.xx": "0"}}, r"data/train\.xx"),
        ({"code": "0"}, "preorder's code"),
        ({"libraries": {"numpy": "0.1"}}, "the version of numpy"),
    ],
)
def test_what_has_changed_since_planning_stops_the_step(job, planned, cause):
    with pytest.raises(PreorderError, match=f"{cause} has changed"):
        run(replace(job, **planned))
    assert not Path(job.output).exists()


@pytest.mark.parametrize("renames", [0, 1])
def test_ctrl_c_while_folders_change_places_keeps_the_old_one(tmp_path, monkeypatch, renames):
    storage.save(tmp_path / "model", "text", {}, {"age": "old"})
    rename, calls = Path.rename, []

    def interrupted(*paths):
        calls.append(paths)
        if len(calls) == renames + 1:
            raise KeyboardInterrupt
        return rename(*paths)

    monkeypatch.setattr(Path, "rename", interrupted)
    with pytest.raises(KeyboardInterrupt):
        storage.save(tmp_path / "model", "text", {}, {"age": "new"})
    assert storage.load(tmp_path / "model", "text").details == {"age": "old"}
    assert [path.name for path in tmp_path.iterdir()] == ["model"]
