"""What a status check answers, for each thing that a scheduler may print."""

import time
from pathlib import Path

import pytest

from preorder.cluster.attempt import Attempt, attempt_link
from preorder.cluster.listing import job_number, live_jobs
from preorder.cluster.status import SILENT_CHECKS, status
from preorder.cluster.submit import submit
from tests.commands import run

PBS_PRO = """
head1.cluster.example:
                                                            Req'd  Req'd   Elap
Job ID          Username Queue    Jobname    SessID NDS TSK Memory Time  S Time
--------------- -------- -------- ---------- ------ --- --- ------ ----- - -----
101.head1.clus* ada      workq    snakejob.*   4711   1  16 2000mb 00:10 R 00:01
102.head1.clus* ada      C        snakejob.*    --    1   1  500mb 00:10 Q   --
103.head1.clus* ada      workq    snakejob.*   4712   1   1  500mb 00:10 F 00:10
104.head1.clus* ada      workq    snakejob.*   4713   1   1  500mb 00:10 E 00:02
"""
TORQUE = """
Job ID          Username Queue Jobname          SessID NDS TSK Memory Time      S Time
--------------- -------- ----- ---------------- ------ --- --- ------ --------- - ---------
101.head1       ada      batch snakejob.align.3   4711   1  16 2000mb  00:10:00 R  00:01:00
102.head1       ada      batch snakejob.tune.4     --    1   1  500mb  00:10:00 H       --
103.head1       ada      batch snakejob.tune.5    4712   1   1  500mb  00:10:00 C       --
104.head1       ada      batch snakejob.tune.6    4713   1   1  500mb  00:10:00 S  00:02:00
"""
SGE = """\
job-ID  prior   name       user  state submit/start at     queue        slots ja-task-ID
----------------------------------------------------------------------------------------
    101 0.55500 snakejob.a ada   r     01/02/2026 10:00:00 all.q@node1     16
    102 0.00000 snakejob.t ada   hqw   01/02/2026 10:00:01                  1
    103 0.55500 snakejob.t ada   Eqw   01/02/2026 10:00:02                  1
    104 0.55500 snakejob.t ada   S     01/02/2026 10:00:03 all.q@node2      1
"""
LISTED, ABSENT, NO_ANSWER = "echo 7.serv", "echo 77.serv", "exit 2"
MANY = 3 * SILENT_CHECKS


@pytest.mark.parametrize("printed", [PBS_PRO, TORQUE, SGE], ids=["pbs", "torque", "sge"])
def test_jobs_that_wait_or_run_are_read_from_a_listing(printed):
    assert {"101", "102", "103", "104"} & set(live_jobs(printed)) == {"101", "102", "104"}


@pytest.mark.parametrize("printed", ["101", "101.head1.example", 'Your job 101 ("a.3") is in'])
def test_a_submitted_id_matches_its_line(printed):
    assert job_number(printed) == "101"


@pytest.fixture
def script(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    path = tmp_path / "job.sh"
    path.write_text("#!/bin/sh\n#PBS -q long\ntouch started\nsleep 1\ntouch finished\n")
    path.chmod(0o700)
    return path


@pytest.fixture
def attempt(script):
    """Job 7, submitted and waiting."""
    assert submit("echo 7.server; :", 20, script) == "7.server"
    return Attempt(attempt_link("7.server").readlink())


def answers(*list_commands):
    return [status(command, 0, "7.server") for command in list_commands]


def test_a_job_scripts_directives_reach_the_scheduler(attempt):
    assert (attempt.folder / "job.sh").read_text().startswith("#!/bin/sh\n#PBS -q long\n")


@pytest.mark.parametrize(("code", "answer"), [("0", "success"), ("1", "failed"), ("-9", "failed")])
def test_an_exit_code_decides_even_if_it_shows_late(attempt, code, answer):
    assert set(answers(*[ABSENT] * (SILENT_CHECKS - 1))) == {"running"}
    attempt.exit_code.write_text(code)
    assert answers(ABSENT) == [answer]


def test_a_job_that_leaves_the_queue_has_failed(attempt):
    assert answers(LISTED, *[ABSENT] * SILENT_CHECKS) == ["running"] * SILENT_CHECKS + ["failed"]


@pytest.mark.parametrize("suspended", [False, True])
def test_hiccups_fail_no_waiting_or_suspended_job(attempt, suspended):
    if suspended:
        attempt.heartbeat.write_text("5")
    checks = [LISTED, *[NO_ANSWER] * MANY, ABSENT, *[LISTED, ABSENT, ABSENT] * MANY]
    assert set(answers(*checks)) == {"running"}


def test_a_beating_job_runs_whatever_the_scheduler_says(attempt):
    for beat in range(MANY):
        attempt.heartbeat.write_text(str(beat))
        assert answers(ABSENT) == ["running"]


@pytest.mark.parametrize("command", ["", "no-such-qstat"])
def test_without_a_listing_only_a_started_job_can_fall_silent(attempt, command):
    assert set(answers(*[command] * MANY)) == {"running"}
    attempt.heartbeat.write_text("0")
    assert answers(*[command] * (SILENT_CHECKS + 1)) == ["running"] * SILENT_CHECKS + ["failed"]


@pytest.mark.parametrize("outcome", [ABSENT, NO_ANSWER])
def test_the_scheduler_is_asked_once_a_period_for_all_jobs(script, outcome):
    ids = [submit(f"echo {number}; :", 20, script) for number in range(5)]
    command = f"echo asked >> asked.txt; {outcome}"
    assert {status(command, 20, job_id) for job_id in ids * MANY} == {"running"}
    assert Path("asked.txt").read_text() == "asked\n"


def test_a_job_that_was_given_up_does_not_start(attempt, script):
    assert answers(*[ABSENT] * SILENT_CHECKS)[-1] == "failed"
    done = run("preorder.cluster.run", attempt.folder, 1, script, check=False)
    assert "given up" in done.stderr
    assert not Path("started").exists()


def test_a_job_that_is_given_up_stops(attempt, script):
    script.write_text(f"#!/bin/sh\nmv '{attempt.folder}' gone\n(sleep 1; touch finished)\n:\n")
    assert run("preorder.cluster.run", attempt.folder, 0.05, script, check=False).returncode
    time.sleep(1.2)
    assert not Path("finished").exists()


@pytest.mark.parametrize(("command", "cause"), [("exit 3;", "code 3"), (":", "no job id")])
def test_a_failed_submission_says_why(script, command, cause):
    with pytest.raises(SystemExit, match=cause):
        submit(command, 20, script)


def test_a_job_submitted_another_way_is_refused(script):
    with pytest.raises(SystemExit, match="the profile's `submit`"):
        status(LISTED, 20, "8")
