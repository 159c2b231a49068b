"""The jobs that take a system from its links to a tuned model and scored translations."""

from collections.abc import Callable
from functools import cache, cached_property, partial
from itertools import product
from typing import Any

from preorder import __version__
from preorder.config.systems import System
from preorder.decode.settings import SearchSettings
from preorder.decode.stateless.registry import STATELESS
from preorder.model.parts import ngram_folder
from preorder.reorder.registry import PREORDERERS
from preorder.reorder.settings import GraphSettings
from preorder.tune.settings import TunerSettings
from preorder.workflow.graph import Made, Uses, given_file
from preorder.workflow.locations import RESULTS
from preorder.workflow.plans.alignment import AlignmentPlan, given_aligner
from preorder.workflow.plans.corpus import CorpusPlan, parsing
from preorder.workflow.plans.ngrams import NgramPlan, tagged
from preorder.workflow.plans.provenance import recorded_inputs, recorded_settings

Options = dict[str, Any]


class SystemPlan:
    """No job but those that write `results/` knows the system's name, so systems share them."""

    def __init__(self, corpus: CorpusPlan, system: System) -> None:
        self.corpus, self.graph, self.system = corpus, corpus.graph, system
        self.settings, self.alignment = system.settings, AlignmentPlan(corpus, system.settings)
        self.order = self.alignment.order(system.preorderer)
        self.title = f"{corpus.study.name} {system.name}"
        self.folder = RESULTS / corpus.study.name / system.name
        self.graphs: Callable[[str], Made] = cache(self._graphs)
        self.tuning: Callable[[int, int], Made] = cache(self._tuning)

    @property
    def runs(self) -> list[tuple[int, int]]:
        """Each tuning's distortion limit and number."""
        return list(product(self.system.limits, range(1, self.settings.tuning.runs + 1)))

    @cached_property
    def aligned(self) -> Options:
        """The corpus that its units come from."""
        links = self.alignment.links(self.order, "union" if self.system.units == "tuples" else None)
        sides = {"source": self.corpus.source, "target": self.corpus.target}
        return {**sides, "links": links, "order": self.order.orders}

    @cached_property
    def table(self) -> Made:
        extracting = {**self.aligned, **self.corpus.codes, "units": self.system.units}
        extracting |= {"settings": self.settings.phrases, "rows": self.corpus.rows}
        extracting["dev"] = self.corpus.dev_target() if len(self.corpus.train) > 1 else None
        return self._add("extract", f"{self.order.stem}-{self.system.units}", extracting)

    @cached_property
    def guesser(self) -> Made | None:
        if self.settings.unknown_words == "copy":
            return None
        return self._add("train_guesser", self.order.stem, {"table": self.table})

    @cached_property
    def joint(self) -> Made | None:
        if not self.settings.joint.rescore:
            return None
        inducing = {"text": self.corpus.target, "settings": self.settings.target_classes}
        target_classes = self.graph.add("induce_classes", self.corpus.languages.target, inducing)
        classes = {"source_classes": self.alignment.classes, "target_classes": target_classes}
        options = {**self.aligned, **classes, "settings": self.settings.joint}
        return self._add("train_joint", self.order.stem, options)

    @cached_property
    def ngrams(self) -> dict[str, Made]:
        """Each n-gram model by the name of its feature."""
        return NgramPlan(self.system, self.alignment, self.aligned, self.title).models()

    @property
    def models(self) -> dict[str, Made]:
        """The decoder's parts, by their names in a model folder."""
        ngrams = {ngram_folder(name): made for name, made in self.ngrams.items()}
        parts = {"table": self.table, **ngrams, "guesser": self.guesser, "joint": self.joint}
        return {name: made for name, made in parts.items() if made}

    @cached_property
    def scoring(self) -> Options:
        """What the decoder reads, as `ScoringParts`."""
        return {
            "table": self.table,
            "guesser": self.guesser,
            "ngrams": self.ngrams,
            "joint": self.joint,
            "rescored": [name for name, lm in self.settings.language_models.items() if lm.rescore],
            "features": self.settings.features,
            "branches": bool(self.system.graph),
        }

    @cached_property
    def reorderer(self) -> Options:
        """What takes a line to one order, as `ReorderingParts`."""
        parser = self.corpus.parser(self.settings.parser) if self.system.needs_parser else None
        name, preorderer = self.system.preorderer, self.order.preorderer
        return {"text": self.corpus.text, "name": name, "preorderer": preorderer, "parser": parser}

    @cached_property
    def grapher(self) -> Options:
        """The rest of those, which take it on to the decoder's input."""
        lattice = self.settings.lattice if self.system.graph == "lattice" else None
        options: Options = {"graph": GraphSettings(lattice=lattice, tags=self.system.tags)}
        if self.system.tags == "classes":
            options["classes"] = self.alignment.classes
        if self.system.graph == "patterns":
            finding = tagged(self.system, self.alignment, self.alignment.original)
            finding["settings"] = self.settings.patterns
            options["patterns"] = self._add("extract_patterns", self.corpus.stem, finding)
        return options

    def translation(self, test: str, limit: int, stack: int, run: int) -> Made:
        options = {
            **self._decoding(test),
            "patterns": self.grapher.get("patterns"),
            "tuning": self.tuning(limit, run),
            "search": self._search(limit, stack),
        }
        stem = f"{self.order.stem}-limit-{limit}-stack-{stack}-run-{run}"
        title = f"{self.title} {test}, limit {limit}, stack {stack}, run {run}"
        uses = self.corpus.tokenizers("source") | self._stateless
        return self.graph.add("translate_set", stem, options, uses, title=title)

    def bundle(self) -> Made:
        tunings = [self.tuning(limit, run) for limit, run in self.runs]
        upstream = self.graph.upstream(made.job for made in tunings)
        libraries = {name: number for job in upstream for name, number in job.libraries.items()}
        provenance = {
            "settings": recorded_settings(self.system, self.corpus.study, upstream),
            "versions": {"preorder": __version__} | dict(sorted(libraries.items())),
            "inputs": recorded_inputs(self.system, self.corpus),
        }
        search = self._search(self.system.limits[0], self.settings.decoding.stack_sizes[0])
        parts = {"reordering": self.reorderer | self.grapher, "scoring": self.scoring}
        options = {**parts, "tunings": tunings, "search": search, "provenance": provenance}
        options["memory"] = self.corpus.memory if self.settings.memory else None
        options["calibration"] = self._calibration(search)
        return self.publish("bundle", "model", options)

    def plain_corpus(self) -> Made:
        order = {"links": self.alignment.links(self.order), "order": self.order.orders}
        options = {**self.corpus.tokens, "rows": self.corpus.rows, **order}
        return self.publish("write_corpus", "corpus", options)

    def held_out_crossings(self, judge: Made) -> Made:
        source = self.alignment.source_for(self.system.preorderer)
        options = {**source, "links": judge, "order": self.order.orders}
        return self._add("count_crossings", self.order.stem, options, suffix=".json")

    def gold_crossings(self) -> Made:
        options = {
            "gold": self.corpus.sets["gold"],
            "gold_links": given_file(f"{self.corpus.study.pair.gold}.align"),
            "reordering": self.reorderer,
            "source": self.corpus.source,
            "target": self.corpus.target,
            "order": self.order.orders,
            "aligner": given_aligner(self.alignment.aligner),
            "heuristic": self.settings.alignment.symmetrization,
        }
        return self._add("judge_gold", self.order.stem, options, self._reordering, ".json")

    def publish(self, rule: str, name: str, options: Options) -> Made:
        stem, results = self.title.replace(" ", "-"), {"output": self.folder / name}
        return self.graph.add(rule, stem, options, title=self.title, results=results)

    def _add(
        self, rule: str, stem: str, options: Options, uses: Uses = Uses(), suffix: str = ""
    ) -> Made:
        return self.graph.add(rule, stem, options, uses, title=self.title, suffix=suffix)

    @cached_property
    def _reordering(self) -> Uses:
        uses = self.corpus.tokenizers("source")
        if self.system.preorderer:
            uses |= Uses([PREORDERERS[self.system.preorderer].module])
        return uses | parsing(self.settings.parser) if self.system.needs_parser else uses

    @property
    def _stateless(self) -> Uses:
        return Uses([STATELESS[name] for name in self.settings.features])

    def _graphs(self, name: str) -> Made:
        options = {
            "sentences": self.corpus.sets[name],
            "reordering": self.reorderer | self.grapher,
            "table": self.table if self.system.graph == "patterns" else None,
        }
        title, uses = f"{self.title} {name}", self._reordering
        return self.graph.add("reorder_set", self.order.stem, options, uses, title=title)

    def _decoding(self, name: str) -> Options:
        source = {"sentences": self.corpus.sets[name], "graphs": self.graphs(name)}
        return {**source, "text": self.corpus.text, "scoring": self.scoring}

    def _tuning(self, limit: int, run: int) -> Made:
        tuning = self.settings.tuning
        options = {
            **self._decoding("dev"),
            "run": run,
            "search": self._search(limit, tuning.stack_size),
            "settings": tuning.within(TunerSettings),
        }
        stem = f"{self.order.stem}-limit-{limit}-run-{run}"
        title = f"{self.title}, limit {limit}, run {run}"
        uses = self.corpus.tokenizers("source", "target") | self._stateless
        add = partial(self.graph.add, "tune", stem, uses=uses, title=title, suffix=".json")
        searched = add(options | {"scoring": self.scoring | {"joint": None}})
        if not self.joint:
            return searched
        return add(options | {"searched": searched}, title=f"{title}, rescoring")

    def _calibration(self, search: SearchSettings) -> Made:
        runs = (run for run in self.runs if run[0] == search.distortion_limit)
        options = {**self._decoding("dev"), "tunings": [self.tuning(*run) for run in runs]}
        options |= {"search": search, "near_matches": self.settings.memory}
        uses = self.corpus.tokenizers("source") | self._stateless
        return self._add("calibrate", self.order.stem, options, uses, ".json")

    def _search(self, limit: int, stack: int) -> SearchSettings:
        table_limit = self.settings.decoding.table_limit
        return SearchSettings(distortion_limit=limit, stack_size=stack, table_limit=table_limit)
