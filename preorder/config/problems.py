"""What would stop a valid config from building here: missing files, programs and the like."""

from collections.abc import Iterator
from importlib.util import find_spec
from pathlib import Path

from preorder.align.problems import problems as aligner_problems
from preorder.config.study import Study
from preorder.config.systems import System
from preorder.corpus.checks import dev_size_problems
from preorder.corpus.checks import problems as corpus_problems
from preorder.decode.settings import GRAPHS_ARE_MONOTONE
from preorder.evaluate.languages import (
    TOKENIZER_IMPORTS,
    metric_tokenizer,
    missing_metric_tokenizer,
)
from preorder.reorder.teacher.sources import problems as encoder_problems
from preorder.syntax.sources import problems as parser_problems

_RESERVED_SETS = ("dev", "gold")


def problems(study: Study) -> Iterator[str]:
    """Each with its fix."""
    pair = study.pair
    sets = [pair.dev, *pair.test.values(), *([study.sets["gold"]] if pair.gold else [])]
    yield from corpus_problems(pair.train, sets, study.languages, pair)
    if pair.dev.holdout:
        yield from dev_size_problems(pair.dev.holdout)
    scoring = TOKENIZER_IMPORTS.get(metric_tokenizer(pair.target, pair.pretokenized), ())
    if pair.test and not all(map(find_spec, scoring)):
        yield missing_metric_tokenizer(pair.target)
    for name in pair.test.keys() & set(_RESERVED_SETS):
        yield f"a test set cannot be named `{name}`: rename it"
    yield from _missing("gold", pair.gold and f"{pair.gold}.align")
    # The pair's own alignment judges every system's word order.
    yield from aligner_problems(pair.alignment)
    yield from _missing("links", pair.links)
    for system in study.systems.values():
        yield from _system_problems(system, study)
    for name, outside in study.outside.items():
        yield from _missing(f"systems.{name}.output", *outside.output.values())
        for test in outside.output.keys() - pair.test.keys():
            known = ", ".join(pair.test) or "none"
            yield f"`{name}` has an `output` for a test set {test!r}, but the pair's are: {known}"


def _system_problems(system: System, study: Study) -> Iterator[str]:
    settings = system.settings
    if system.needs_parser:
        yield from parser_problems(settings.parser, study.pair.source)
    if system.target_parser:
        yield from parser_problems(system.target_parser, study.pair.target)
    if system.graph and any(system.limits):
        yield f"{GRAPHS_ARE_MONOTONE}: take `{system.name}` out of `decoding.distortion_limits`"
    yield from aligner_problems(settings.alignment)
    yield from encoder_problems(settings.encoder)
    yield from _missing("encoder.text", *settings.encoder.text)
    yield from _missing("monolingual", *settings.monolingual)
    yield from _missing("links", settings.links)
    yield from _missing("trees", settings.trees)
    yield from _missing("lm.arpa", settings.lm.arpa)
    for name, lm in settings.language_models.items():
        yield from _missing(f"language_models.{name}.text", *lm.text)
        yield from _missing(f"language_models.{name}.arpa", lm.arpa)
    if settings.lm.arpa and settings.monolingual:
        yield "`lm.arpa` is used as it is, so `monolingual` would be ignored: remove one"


def _missing(setting: str, *files: str | None) -> Iterator[str]:
    for file in files:
        if file and not Path(file).expanduser().is_file():
            yield f"{file} does not exist: check `{setting}`"
