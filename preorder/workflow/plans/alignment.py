"""The jobs that align a corpus, learn a preorderer from the links, preorder it and align again."""

import shutil
from collections.abc import Callable
from functools import cache, cached_property
from pathlib import Path
from typing import Any, NamedTuple

from preorder.align.registry import aligner_kind
from preorder.align.settings import AlignerSettings, Heuristic
from preorder.config.schema import SystemSettings
from preorder.reorder.registry import PREORDERERS, reads_trees
from preorder.reorder.settings import TeacherSettings
from preorder.reorder.teacher.sources import model_files
from preorder.workflow.graph import Given, Made, Uses, given_file
from preorder.workflow.plans.corpus import CorpusPlan, sharded


class Order(NamedTuple):
    """A version of the training source: the original, or a preorderer's round."""

    stem: str
    orders: Made | None = None
    preorderer: Made | None = None


class AlignmentPlan:
    def __init__(self, corpus: CorpusPlan, settings: SystemSettings) -> None:
        self.corpus, self.graph, self.settings = corpus, corpus.graph, settings
        self.aligner = settings.alignment.within(AlignerSettings)
        self.original = Order(corpus.stem)
        self._round: Callable[[str, int], Order] = cache(self._plan_round)

    def order(self, preorderer: str | None) -> Order:
        """The last round's."""
        rounds = self.settings.preordering.rounds
        return self._round(preorderer, rounds) if preorderer else self.original

    def links(self, order: Order, heuristic: Heuristic | None = None) -> Made:
        """By default, those to extract phrases from."""
        return self._links(order, self.aligner, heuristic or self.settings.alignment.symmetrization)

    def labels(self, preorderer: str | None = None, round_number: int = 1) -> Made:
        """The links that a round learns from."""
        preordering, order, aligner = self.settings.preordering, self.original, self.aligner
        if preorderer and round_number > 1:
            order = self._round(preorderer, round_number - 1)
        elif "diagonal" in aligner_kind(aligner).settings and not preordering.first_diagonal:
            aligner = aligner.model_copy(update={"diagonal": False})
        return self._links(order, aligner, preordering.symmetrization)

    @cached_property
    def classes(self) -> Made:
        options = {"text": self.corpus.source, "settings": self.settings.classes}
        return self.graph.add("induce_classes", self.corpus.languages.source, options)

    @cached_property
    def trees(self) -> dict[str, Made]:
        return self.corpus.trees(self.settings)

    def source_for(self, preorderer: str | None) -> dict[str, Made]:
        """The training source, with its trees if this preorderer reads them."""
        return {"source": self.corpus.source, **(self.trees if reads_trees(preorderer) else {})}

    def _links(self, order: Order, aligner: AlignerSettings, heuristic: Heuristic) -> Made:
        corpus = self.corpus
        if self.settings.links:
            given = {"links": given_file(self.settings.links), **corpus.tokens, "rows": corpus.rows}
            return self.graph.add("import_links", corpus.stem, given)
        options = {"source": corpus.source, "target": corpus.target, "order": order.orders}
        options["rows"] = corpus.rows if len(corpus.train) > 1 else None
        program = {"settings": given_aligner(aligner), "block_words": corpus.study.pair.block_words}
        directions = self._sharded("align", order.stem, options | program, Uses())
        merging = {"directions": directions, "order": order.orders, "heuristic": heuristic}
        return self.graph.add("symmetrize", f"{order.stem}-{heuristic}", merging)

    def _plan_round(self, name: str, number: int) -> Order:
        stem, kind = f"{self.corpus.stem}-{name}-{number}", PREORDERERS[name]
        is_taught = self.settings.encoder.teach and number == self.settings.preordering.rounds
        stem += "-taught" * is_taught
        if kind.learns_as:
            preorderer = self._round(kind.learns_as, number).preorderer
        elif is_taught:
            preorderer = self._teach(name, number, stem)
        else:
            preorderer = self._train(name, number, stem)
        options = {"name": name, "preorderer": preorderer, **self.source_for(name)}
        orders = self._sharded("reorder_corpus", stem, options, Uses([kind.module]))
        return Order(stem, orders, preorderer)

    def _train(self, name: str, number: int, stem: str) -> Made:
        kind = PREORDERERS[name]
        settings = getattr(self.settings, kind.section)
        data: dict[str, Any] = {**self.source_for(name), "links": self.labels(name, number)}
        if kind.reads_samples or kind.reads_classes:
            data["classes"] = self.classes
        if kind.reads_samples:
            labelling = data | {"settings": settings.samples}
            data = {"samples": self.graph.add("label_samples", self.corpus.stem, labelling)}
        if kind.reads_previous and number > 1:
            data["previous"] = self._round(name, number - 1).preorderer
        options = {"name": name, **data, "settings": settings}
        return self.graph.add("train_preorderer", stem, options, Uses([kind.trainer]))

    def _teach(self, name: str, number: int, stem: str) -> Made:
        corpus, settings = self.corpus, self.settings.encoder
        encoder, words = self._encoder(), {"source": corpus.source, "classes": self.classes}
        links, teacher = self.labels(name, number), settings.within(TeacherSettings)
        training = {**words, "links": links, "encoder": encoder, "settings": teacher}
        judging = {
            "teacher": self.graph.add("train_teacher", stem, training),
            "encoder": encoder,
            "source": corpus.source,
            "more": corpus.monolingual(settings.text, "source") if settings.text else None,
            "tokens": settings.student.tokens,
        }
        judgements = self.graph.add("judge_source", stem, judging)
        learning = {"judgements": judgements, **words, "settings": settings.student}
        return self.graph.add("train_student", stem, learning)

    def _encoder(self) -> Made:
        """A folder counts by its files, wherever it lies."""
        settings = self.settings.encoder
        model, kept = str(settings.model), {"layers": settings.layers}
        if files := model_files(model):
            options = {"model": Given(model, [file.name for file in files], files), **kept}
            return self.graph.add("fetch_encoder", "folder", options, title=model)
        named = {"model": model, "revision": settings.revision, **kept}
        return self.graph.add("fetch_encoder", "download", named, title=model)

    def _sharded(self, rule: str, stem: str, options: dict[str, Any], uses: Uses) -> Made:
        made = sharded(self.graph, rule, stem, options, uses, self.settings.shards)
        if self.settings.shards > 1:
            self.graph.checks[made.job].add(self.corpus.check(self.settings.shards).job)
        return made


def given_aligner(settings: AlignerSettings) -> Given:
    """An outside program counts by its bytes, and not by its name."""
    kind = aligner_kind(settings)
    program = shutil.which(settings.executable) if "executable" in kind.settings else None
    files = [Path(program)] if program else []
    return Given(settings, settings.without("executable"), files, [kind.module])
