"""All the jobs of a config, and the targets that they serve."""

from collections import defaultdict
from collections.abc import Iterator, Mapping

from preorder.config.locations import PACKAGE
from preorder.config.study import Study
from preorder.workflow.graph import Graph, Made, Uses
from preorder.workflow.job import Job
from preorder.workflow.locations import RESULTS
from preorder.workflow.plans.study import Record, StudyPlan

_TABLES = {
    "output": RESULTS / "scores.tsv",
    "speed_table": RESULTS / "speed.tsv",
    "crossings_table": RESULTS / "crossings.tsv",
    "comparison": RESULTS / "comparison.txt",
}


class Project:
    def __init__(self, graph: Graph, studies: Mapping[str, Study]) -> None:
        self.graph = graph
        self.studies = [StudyPlan(graph, studies[name]) for name in sorted(studies)]
        systems = [system for study in self.studies for system in study.systems.values()]
        models = [system.bundle() for system in systems]
        corpora = [system.plain_corpus() for system in systems]
        translations = [made for study in self.studies for made in study.published_translations()]
        trials = [trial for study in self.studies for trial in study.trials]
        crossings = [counts for study in self.studies for counts in study.crossings]
        options = {"trials": trials, "crossings": crossings}
        tables = graph.add("summarize", "all", options, title="", results=_TABLES)
        everything = [*models, *translations, tables, self._report(tables, trials)]
        self.targets: dict[str, list[Job]] = {
            name: [graph.jobs[made.job] for made in wanted]
            for name, wanted in {"all": everything, "models": models, "corpora": corpora}.items()
        }

    @property
    def publishers(self) -> list[Job]:
        """The jobs that write `results/`."""
        return [*self.targets["all"], *self.targets["corpora"]]

    def _report(self, tables: Made, trials: list[Record]) -> Made:
        files: dict[str, list[Record]] = defaultdict(list)
        for study in self.studies:
            for option, name, made in _reported(study):
                files[option].append(study.labelled(name, made))
        options = {"scores": tables, "trials": trials, **files, "logs": list(self._logs(files))}
        templates = Uses(files=sorted(PACKAGE.glob("report/templates/[!.]*")))
        results = {"output": RESULTS / "report.html", "tables": RESULTS / "tables"}
        return self.graph.add("report", "all", options, templates, title="", results=results)

    def _logs(self, files: dict[str, list[Record]]) -> Iterator[Record]:
        """The cost of a job that several pairs share is put down to none of them."""
        pairs = defaultdict(list)
        for study in self.studies:
            tunings = [each for each in files["tunings"] if each["pair"] == study.study.name]
            ends = [each["path"] for each in (*tunings, *study.crossings)]
            ends += [trial["scores"] for trial in study.trials]
            for job in self.graph.upstream(made.job for made in ends):
                pairs[job.rule, str(job.log)].append(study.study.name)
        for (rule, log), (pair, *others) in sorted(pairs.items()):
            yield {"pair": "" if others else pair, "name": rule, "path": log}


def _reported(study: StudyPlan) -> Iterator[tuple[str, str, Made]]:
    """The files that tell how a pair's results came about: the report's option, a name, a file."""
    yield "cleaning", "", study.corpus.prepared / "cleaning.tsv"
    for test in sorted(study.study.pair.test):
        yield "sets", test, study.corpus.sets[test]
    for name, system in sorted(study.systems.items()):
        for limit, run in system.runs:
            yield "tunings", name, system.tuning(limit, run)
        if system.system.preorderer == "rules" and system.order.preorderer:
            yield "rules", name, system.order.preorderer / "rules.txt"
