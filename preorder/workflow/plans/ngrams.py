"""The jobs that estimate a system's n-gram models."""

from typing import Any

from preorder.classes.settings import ClassSettings
from preorder.config.schema import FurtherLanguageModel
from preorder.config.systems import System
from preorder.lm.settings import LanguageModelSettings
from preorder.model.parts import LANGUAGE_MODEL
from preorder.workflow.graph import Given, Made, given_file
from preorder.workflow.plans.alignment import AlignmentPlan, Order

Options = dict[str, Any]


class NgramPlan:
    def __init__(
        self, system: System, alignment: AlignmentPlan, aligned: Options, title: str
    ) -> None:
        self.system, self.alignment, self.aligned, self.title = system, alignment, aligned, title
        self.corpus, self.settings = alignment.corpus, system.settings
        self.order = alignment.order(system.preorderer)

    def models(self) -> dict[str, Made]:
        """Each n-gram model by the name of its feature."""
        more = [self.corpus.monolingual([file]) for file in self.settings.monolingual]
        texts = [self.corpus.target, *more]
        makers = {
            "tuples": self._tuples,
            "target_tags": self._target_tags,
            "source_tags": self._source_tags,
        }
        return {
            LANGUAGE_MODEL: self._lm(self.settings.lm, texts),
            **{name: makers[name]() for name in self.system.models},
            **{name: self._further_lm(lm) for name, lm in self.settings.language_models.items()},
        }

    def _lm(self, lm: LanguageModelSettings, texts: list[Made]) -> Made:
        language = self.corpus.languages.target
        if lm.arpa:
            file = given_file(lm.arpa)
            settings = Given(LanguageModelSettings(arpa=file.value), None, file.files)
            return self._add("train_lm", f"{language}-arpa", {"settings": settings})
        options = {"texts": texts, "settings": lm, **self._weighting(texts)}
        return self._add("train_lm", f"{language}-{lm.order}", options)

    def _weighting(self, texts: list[Made]) -> Options:
        """A model of one corpus has nothing to weight, so a new dev set leaves it alone."""
        corpus = self.corpus
        if texts[0] != corpus.target or len(texts) == len(corpus.train) == 1:
            return {}
        return {"rows": corpus.rows, "dev": corpus.dev_target()}

    def _further_lm(self, lm: FurtherLanguageModel) -> Made:
        text = self.corpus.monolingual(lm.text) if lm.text else self.corpus.target
        settings = lm.within(LanguageModelSettings)
        if not lm.classes:
            return self._lm(settings, [text])
        options = {"target": text, "settings": settings, "classes": ClassSettings(count=lm.classes)}
        options |= self._weighting([text])
        return self._add("train_target_tags", self.corpus.languages.target, options)

    def _tuples(self) -> Made:
        settings = LanguageModelSettings(order=self.settings.ngrams.tuple_order, prune=())
        return self._add("train_tuples", self.order.stem, {**self.aligned, "settings": settings})

    def _target_tags(self) -> Made:
        ngrams, target = self.settings.ngrams, self.corpus.target
        settings = LanguageModelSettings(
            order=ngrams.target_tag_order, prune=ngrams.target_tag_prune
        )
        options = {"target": target, "settings": settings, **self._weighting([target])}
        if self.system.target_parser:
            options |= self.corpus.trees(self.settings, "target")
        else:
            options["classes"] = self.settings.target_classes
        return self._add("train_target_tags", self.corpus.languages.target, options)

    def _source_tags(self) -> Made:
        options = tagged(self.system, self.alignment, self.order)
        order = self.settings.ngrams.source_tag_order
        options["settings"] = LanguageModelSettings(order=order, prune=())
        return self._add("train_source_tags", self.order.stem, options)

    def _add(self, rule: str, stem: str, options: Options) -> Made:
        return self.corpus.graph.add(rule, stem, options, title=self.title)


def tagged(system: System, alignment: AlignmentPlan, order: Order) -> Options:
    """The training source with its tags, and the union of its links in this order."""
    links, tags = alignment.links(order, "union"), system.tags
    where = {"classes": alignment.classes} if tags == "classes" else alignment.trees
    return {"source": alignment.corpus.source, "links": links, "tags": tags, **where}
