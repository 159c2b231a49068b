"""What a model records of its making: all that shaped it, nothing that did not, and no paths."""

from collections.abc import Iterable
from pathlib import Path
from typing import Any

from preorder.config.schema import FurtherLanguageModel
from preorder.config.study import Study
from preorder.config.systems import System
from preorder.corpus.reading import is_local
from preorder.reorder.registry import PREORDERERS
from preorder.reorder.settings import EncoderSettings
from preorder.reorder.teacher.sources import model_files
from preorder.syntax.settings import ParserSettings
from preorder.syntax.sources import COMPACT, input_files, model_folder
from preorder.workflow.job import Job
from preorder.workflow.plans.corpus import CorpusPlan

_NGRAM_SETTINGS = {
    "tuples": ["tuple_order"],
    "target_tags": ["target_tag_order", "target_tag_prune"],
    "source_tags": ["source_tag_order"],
}


def recorded_settings(system: System, study: Study, upstream: Iterable[Job]) -> dict[str, Any]:
    settings, rules = system.settings, {job.rule for job in upstream}
    used = {
        "alignment": "align" in rules,
        "shards": "align" in rules and settings.shards > 1,
        "preordering": system.preorderer,
        PREORDERERS[system.preorderer].section if system.preorderer else "": True,
        "classes": "induce_classes" in rules,
        "target_classes": settings.joint.rescore
        or ("target_tags" in system.models and not system.target_parser),
        "joint": settings.joint.rescore,
        system.graph or "": True,
        "phrases": True,
        "unknown_words": "train_guesser" in rules,
        "lm": not settings.lm.arpa,
        "features": True,
        "tuning": True,
    }
    if system.units == "tuples":  # they come from the union of the two directions
        alignment = settings.alignment.model_copy(update={"symmetrization": "union"})
        settings = settings.model_copy(update={"alignment": alignment})
    record = {
        **study.languages._asdict(),
        **study.text.model_dump(),
        "cleaning": study.pair.cleaning.model_dump(exclude={"check"}),
        **settings.model_dump(
            mode="json",
            include={section for section, is_used in used.items() if is_used},
            exclude={"lm": {"arpa"}, "alignment": {"executable"}},
        ),
    }
    if settings.encoder.teach:
        record["encoder"] = _encoder(settings.encoder)
    if "align" in rules:
        record["block_words"] = study.pair.block_words
    if system.models:
        names = {name for model in system.models for name in _NGRAM_SETTINGS[model]}
        record["ngrams"] = settings.ngrams.model_dump(mode="json", include=names)
    if further := settings.language_models:
        record["language_models"] = {name: _language_model(lm) for name, lm in further.items()}
    return record | {name: _parser(parser) for name, parser in _parsers(system).items()}


def recorded_inputs(system: System, corpus: CorpusPlan) -> list[dict[str, str]]:
    """Each step checks that the files it reads still have these checksums."""
    pair, settings = corpus.study.pair, system.settings
    corpora = [each for each in (*pair.train, pair.dev) if not each.holdout]
    names = [*settings.monolingual, *settings.encoder.text, settings.lm.arpa, settings.links]
    names.append(settings.trees if system.needs_parser else None)
    names += [file for lm in settings.language_models.values() for file in (*lm.text, lm.arpa)]
    files = [
        *(file for each in corpora for file in corpus.given(each).files),
        *(Path(name).expanduser() for name in names if name),
        *(model_files(settings.encoder.model) if settings.encoder.model else ()),
        *(f for each in _parsers(system).values() if each.treebank for f in input_files(each)),
    ]
    record = [{"name": file.name, "sha256": corpus.graph.contents.sha256(file)} for file in files]
    for download in (each for each in corpora if not is_local(each)):
        record += [{"name": wheel} for wheel in sorted(download.wheels)]
        if download.sha256:
            record.append({"name": download.file_name, "sha256": download.sha256.lower()})
    return record


def _language_model(lm: FurtherLanguageModel) -> dict[str, Any]:
    """Its files go by the names that they have among the inputs."""
    if lm.arpa:
        return {"arpa": Path(lm.arpa).name, "rescore": lm.rescore}
    text = [Path(file).name for file in lm.text]
    return lm.model_dump(mode="json", exclude={"arpa"}) | {"text": text}


def _encoder(settings: EncoderSettings) -> dict[str, Any]:
    model = "a folder" if model_files(str(settings.model)) else settings.model
    text = [Path(file).name for file in settings.text]
    return settings.model_dump(mode="json") | {"model": model, "text": text}


def _parsers(system: System) -> dict[str, ParserSettings]:
    source = {"parser": system.settings.parser} if system.needs_parser else {}
    return source | ({"target_parser": system.target_parser} if system.target_parser else {})


def _parser(settings: ParserSettings) -> dict[str, Any]:
    if settings.model != COMPACT and model_folder(settings):
        return {"model": "a parser folder"}
    return settings.model_dump(include={"training"} if settings.treebank else {"backend", "model"})
