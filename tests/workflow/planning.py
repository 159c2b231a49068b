"""What a project would run: by its plan alone, which is quick, and by Snakemake's dry run."""

import re
from collections import Counter
from contextlib import chdir

from preorder.config.loading import load_studies
from preorder.workflow.contents import Contents
from preorder.workflow.graph import Graph
from preorder.workflow.libraries import installed
from preorder.workflow.plans.project import Project
from tests import toy_project
from tests.commands import snakemake

ENDING = {"summarize": 1, "report": 1}


def from_tuning(systems):
    rules = ("tune", "calibrate", "bundle", "translate_set", "publish_translations", "score")
    return dict.fromkeys(rules, systems) | ENDING


def project_of(folder, settings, versions=installed):
    with chdir(folder):
        contents = Contents()
        project = Project(Graph(contents, versions), load_studies(settings))
        contents.save()
    return project


def plan(folder, settings, versions=installed):
    """The jobs that `all` is made from, by name."""
    project = project_of(folder, settings, versions)
    wanted = (job.name for job in project.targets["all"])
    return {job.name: job for job in project.graph.upstream(wanted)}


def rules(jobs, but=()):
    """How many jobs each rule has, besides those named."""
    return dict(Counter(job.rule for name, job in jobs.items() if name not in but))


def dry_run(project, settings=None, *arguments, **environment):
    """How many jobs of each rule Snakemake says that it would run."""
    if settings:
        toy_project.write_config(project, settings)
    printed = snakemake(project, "-n", "all", *arguments, **environment).stdout
    planned = re.findall(r"^ *(?:local)?rule (\w+):$", printed, re.MULTILINE)
    return dict(Counter(rule for rule in planned if rule != "all"))


def ran(done):
    """How many jobs of each rule a finished build says that it ran."""
    return dict(Counter(re.findall(r"^\[ *\d+/\d+\] (\w+)", done.stderr, re.MULTILINE)))
