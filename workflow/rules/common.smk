import re
import shlex
import sys
import time
from pathlib import Path

from preorder.config import steps
from preorder.config.loading import load_pairs
from preorder.config.locations import PACKAGE
from preorder.config.plan import user_files
from preorder.config.project import Project
from preorder.config.resources import machine_megabytes, scaled
from preorder.config.schema import NAME
from preorder.config.systems import SYSTEMS
from preorder.core.errors import PreorderError
from preorder.corpus.languages import tokenizer_module
from preorder.reorder.registry import PREORDERERS
from preorder.syntax import sources as parser_sources

STARTED = time.time()
CONDA = "../../envs/preorder.yaml"


wildcard_constraints:
    pair=NAME,
    set=NAME,
    system="|".join(SYSTEMS),
    preorderer="|".join(PREORDERERS),
    order=rf"original|seed|(?:{'|'.join(PREORDERERS)})-\d+",
    units="phrases|tuples",
    tags="universal|fine|classes",
    part=r"(-\d+-of-\d+)?",
    round=r"\d+",
    key=r"[^/]+",
    text=r"[^/]+",
    parse=r"[0-9a-f]+",


def exit_on_error(action):
    """Show a mistake of the user's as its message alone."""
    try:
        return action()
    except PreorderError as error:
        print(f"preorder: {error}", file=sys.stderr, flush=True)
        sys.exit(1)


def launcher():
    """How a job starts `preorder`. A conda environment borrows the package that is running."""
    if "conda" not in {
        method.name.lower() for method in workflow.deployment_settings.deployment_method
    }:
        return f"{shlex.quote(sys.executable)} -P -m preorder"
    link = Path("work/.python-path/preorder")
    if link.resolve() != PACKAGE:
        link.parent.mkdir(parents=True, exist_ok=True)
        link.unlink(missing_ok=True)
        link.symlink_to(PACKAGE)
    return f"PYTHONPATH={link.parent} python -P -m preorder"


def step(command, options=lambda wildcards: {}):
    """A rule's params. Snakemake compares `recipe` between runs; `call` names files as options."""

    def recipe(wildcards):
        return steps.recipe(command, options(wildcards))

    def call(wildcards, input, output):
        given, files = recipe(wildcards)["options"], list(input.items())
        if "output" not in given:
            files += list(output.items()) or [("output", output)]
        return f"{PREORDER} {command} {steps.arguments(given, files)}"

    return {"recipe": recipe, "call": call}


def needs(mem_mb=(500, 0), minutes=(10, 0)):
    """A rule's resources, each as a base and an amount for every megabyte of input."""

    def memory(wildcards, input, attempt):
        wanted = scaled(*mem_mb, input, attempt)
        return min(wanted, machine_megabytes()) if workflow.local_exec else wanted

    def runtime(wildcards, input, attempt):
        return scaled(*minutes, input, attempt)

    return {"mem_mb": memory, "runtime": runtime}


def share_out_memory():
    """Keep a local run's jobs within the machine's memory, however many cores it is told of."""
    if workflow.local_exec and "mem_mb" not in workflow.global_resources:
        workflow.register_resource("mem_mb", machine_megabytes())


def plan(wildcards):
    return project.plans[wildcards.pair]


def pair(wildcards):
    return plan(wildcards).pair


def for_each_system(pattern):
    return project.gather(
        lambda plan: expand(pattern, pair=plan.name, system=plan.pair.systems)
    )


def print_comparison():
    comparison = Path("results/comparison.txt")
    if comparison.exists():
        print(f"\n{comparison.read_text(encoding='utf-8')}", flush=True)


def print_causes():
    """Repeat the failed steps' own messages, which Snakemake's account has pushed out of sight."""
    for log in sorted(Path("work/logs").rglob("*.log")):
        text = log.read_text(errors="replace") if log.stat().st_mtime >= STARTED else ""
        if cause := re.search(r"preorder: .*", text, re.DOTALL):
            print(f"\n{cause[0].strip()}\n(from {log})", file=sys.stderr)
    print(
        "\nFix the cause and run the same command again: finished steps are kept.",
        file=sys.stderr,
    )


def load_project():
    """A cluster job reads the Snakefile again, and need not repeat the checks."""
    if not workflow.is_main_process:
        return Project(load_pairs(config, check_files=False))
    origins = sorted(set(map(Path, workflow.configfiles)))
    checked = Project(load_pairs(config, origins=origins))
    checked.refresh_exclusions()
    return checked


project = exit_on_error(load_project)
PREORDER = launcher()
MODELS = for_each_system("results/{pair}/{system}/model")
