"""The jobs that compare a pair's systems, each with the names that the results give it."""

from collections import defaultdict
from collections.abc import Iterator
from dataclasses import replace
from itertools import product
from typing import Any

from preorder.config.study import Study
from preorder.config.systems import System, resolve
from preorder.evaluate.grid import BASELINE, UNORDERED, Cell
from preorder.evaluate.languages import TOKENIZER_IMPORTS, metric_tokenizer, ranking_metric
from preorder.evaluate.settings import EvaluationSettings
from preorder.workflow.graph import Graph, Made, Uses, given_file
from preorder.workflow.plans.alignment import AlignmentPlan
from preorder.workflow.plans.corpus import CorpusPlan
from preorder.workflow.plans.system import SystemPlan

Record = dict[str, Any]  # of a `Trial` or a `Labelled`, with `Made` values for its paths


class StudyPlan:
    def __init__(self, graph: Graph, study: Study) -> None:
        self.graph, self.study, self.corpus = graph, study, CorpusPlan(graph, study)
        self.systems = {name: SystemPlan(self.corpus, x) for name, x in study.systems.items()}
        self.trials = [*self._own_trials(), *self._outside_trials()]
        self.crossings = list(self._crossings())

    def labelled(self, name: str, made: Made | str) -> Record:
        return {"pair": self.study.name, "name": name, "path": made}

    def published_translations(self) -> Iterator[Made]:
        folders: dict[str, dict[str, Made]] = defaultdict(dict)
        for trial in self.trials:
            name = "{test}/limit-{distortion}-stack-{stack}-run-{run}".format(**trial)
            folders[trial["system"]][name] = trial["translation"]
        for system, plan in self.systems.items():
            if own := folders[system]:
                options = {"translations": list(own.values()), "names": list(own)}
                yield plan.publish("publish_translations", "translations", options)

    def _own_trials(self) -> Iterator[Record]:
        for name, plan in self.systems.items():
            grid = product(sorted(self.study.pair.test), plan.settings.decoding.stack_sizes)
            for (test, stack), (limit, run) in product(grid, plan.runs):
                cell = Cell(self.study.name, name, test, limit, stack)
                translation = plan.translation(test, limit, stack, run)
                yield self._trial(cell, run, translation, plan.settings.evaluation)

    def _outside_trials(self) -> Iterator[Record]:
        for name, outside in self.study.outside.items():
            for test, file in outside.output.items():
                options = {"file": given_file(file), "sentences": self.corpus.sets[test]}
                title = f"{self.study.name} {name} {test}"
                made = self.graph.add("import_translation", self.corpus.stem, options, title=title)
                cell = Cell(self.study.name, name, test, None, None)
                yield self._trial(cell, 1, made, self.study.pair.evaluation)

    def _trial(self, cell: Cell, run: int, translation: Made, own: EvaluationSettings) -> Record:
        """Whatever metrics a system asks for, it gets the one that ranks the pair's systems."""
        pair = self.study.pair
        main = ranking_metric(pair.target, pair.evaluation.metrics)
        options = {
            "translation": translation,
            "references": self.corpus.sets[cell.test],
            "language": pair.target,
            "pretokenized": pair.pretokenized,
            "settings": own if main in own.metrics else {"metrics": [main, *own.metrics]},
            "main": main,
        }
        tokenizer = TOKENIZER_IMPORTS.get(metric_tokenizer(pair.target, pair.pretokenized), ())
        translating = self.graph.jobs[translation.job]
        stem, uses = translating.name.rpartition("-")[0], Uses(libraries=tokenizer)
        scores = self.graph.add("score", stem, options, uses, title=translating.title)
        system = self.study.systems.get(cell.system)
        order = system and not system.graph and (system.name if system.preorderer else UNORDERED)
        labels = cell._asdict() | {"run": run, "order": order or None}
        return labels | {"translation": translation, "scores": scores}

    def _crossings(self) -> Iterator[Record]:
        """One alignment, the first of the pair's own settings, judges every system's order."""
        plain = resolve(BASELINE, self.study.pair, {})
        judge = AlignmentPlan(self.corpus, plain.settings).labels()
        orders = {UNORDERED: self.study.systems.get(BASELINE, plain)}
        if orders[UNORDERED].preorderer:
            orders[UNORDERED] = plain
        for system in sorted(self.study.systems.values(), key=lambda each: bool(each.graph)):
            if system.preorderer:
                orders.setdefault(self._order_name(system), system)
            elif _aligns_otherwise(system, orders[UNORDERED]):
                orders[system.name] = system
        for name, system in orders.items():
            plan = SystemPlan(self.corpus, replace(system, graph=None, models=()))
            yield self.labelled(name, plan.held_out_crossings(judge))
            if self.study.pair.gold:
                yield self.labelled(name, plan.gold_crossings())

    def _order_name(self, system: System) -> str:
        """A lattice's main path goes by its preorderer's name, unless their settings differ."""
        if not system.graph or not system.preorderer:
            return system.name
        namesake = self.study.systems.get(system.preorderer)
        namesake = namesake or resolve(system.preorderer, self.study.pair, {})
        same = namesake.preorderer == system.preorderer and namesake.settings == system.settings
        return namesake.name if same else system.name


def _aligns_otherwise(system: System, other: System) -> bool:
    """It then has an alignment error of its own to report."""
    return system.settings.alignment != other.settings.alignment
