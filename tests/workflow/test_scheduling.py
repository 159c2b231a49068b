"""The hooks in Snakemake's scheduler, under Snakemake itself."""

import subprocess
import sys

SNAKEFILE = """
from preorder.workflow.scheduling import Scheduling

scheduling, passes = Scheduling(workflow), []

rule all:
    input: "trained"

rule train_teacher:
    output: "trained"
    priority: 1
    shell:
        "timeout 20 sh -c 'until ls ?.threads | grep -c . | grep 3; do sleep 1; done' >&2; "
        "sleep 3; touch {output}"

rule other:
    output: "{number}.threads"
    threads: lambda _: scheduling.threads(16)
    shell: "test ! -e trained && echo {threads} > {output}"

rule late:
    input: "trained"
    output: "late"
    threads: lambda _: scheduling.threads(16)
    shell: "echo {threads} > {output}"

onstart:
    scheduling.start()
    finish = workflow.scheduler._finish_jobs
    workflow.scheduler._finish_jobs = lambda: passes.append(finish())

onsuccess:
    print(len(passes))
"""


def test_other_jobs_use_the_cores_that_a_trainer_leaves_and_nothing_polls(tmp_path):
    (tmp_path / "Snakefile").write_text(SNAKEFILE)
    others = [f"{number}.threads" for number in (1, 2, 3)]
    command = [sys.executable, "-m", "snakemake", "--cores", "3", "late", *others]
    done = subprocess.run(command, cwd=tmp_path, capture_output=True, text=True, check=False)
    assert done.returncode == 0, done.stderr
    assert [(tmp_path / name).read_text() for name in (*others, "late")] == [*["2\n"] * 3, "3\n"]
    assert int(done.stdout) <= 7  # at the start, after the trainer's, and after each of five jobs
