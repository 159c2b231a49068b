"""A system, resolved once from its preset, its pair and its overrides to one frozen value."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Any

from preorder.align.registry import aligner_kind, settings_in_use
from preorder.config.merging import merged
from preorder.config.presets import PRESETS, GraphKind, NgramModel, Preset
from preorder.config.schema import Pair, SystemSettings, as_name
from preorder.core.errors import PreorderError
from preorder.evaluate.languages import main_metric
from preorder.lm.settings import LanguageModelSettings
from preorder.phrases.settings import Units
from preorder.reorder.registry import PREORDERERS, reads_trees
from preorder.reorder.settings import EncoderSettings, Tags
from preorder.reorder.teacher.sources import default_model
from preorder.syntax.settings import ParserSettings

Entries = Mapping[str, Mapping[str, Any]]  # as written under `systems`

# The config gives these by system. Inside a system, a plain value is that system's.
_BY_SYSTEM = (("decoding", "distortion_limits"), ("ngrams", "models"))


@dataclass(frozen=True)
class System:
    name: str
    preorderer: str | None
    graph: GraphKind | None
    units: Units
    models: tuple[NgramModel, ...]  # besides the language model
    limits: tuple[int, ...]
    settings: SystemSettings
    """One that the chosen program ignores has its default here, so that it reruns nothing."""

    @property
    def tags(self) -> Tags | None:
        """Which source tags it reads, if any."""
        if self.graph != "patterns" and "source_tags" not in self.models:
            return None
        parserless = self.preorderer and not reads_trees(self.preorderer)
        return "classes" if parserless else self.settings.source_tags

    @property
    def needs_parser(self) -> bool:
        return reads_trees(self.preorderer) or self.tags not in (None, "classes")

    @property
    def target_parser(self) -> ParserSettings | None:
        return self.settings.target_parser if "target_tags" in self.models else None


def resolve(name: str, pair: Pair, entries: Entries) -> System:
    """Raises pydantic's error for a bad override, and `PreorderError` for a bad `base`."""
    lineage = lineage_of(name, entries)
    preset = PRESETS[lineage[-1]]
    values = merged(pair.model_dump(include=set(SystemSettings.model_fields)), preset.settings)
    if "alignment" in preset.settings and pair.alignment.program == "eflomal":
        values["alignment"]["program"] = "builtin"  # eflomal would bring a model of its own
    for ancestor in reversed(lineage):
        values = merged(values, _overrides(ancestor, entries.get(ancestor, {})))
    settings = SystemSettings.model_validate(values)

    def inherited(by_system: Mapping[str, Sequence[Any]], default: Sequence[Any]) -> tuple:
        return tuple(next((by_system[each] for each in lineage if each in by_system), default))

    return System(
        name,
        preset.preorderer,
        preset.graph,
        preset.units,
        tuple(sorted(inherited(settings.ngrams.models, preset.models))),
        inherited(settings.decoding.distortion_limits, [preset.distortion_limit]),
        _in_use(settings, preset, pair),
    )


def lineage_of(name: str, entries: Entries) -> list[str]:
    """A system, its base, and so on to a preset."""
    lineage = [name]
    while True:
        last = lineage[-1]
        base = as_name(entries.get(last, {}).get("base") or last)
        if base == last and last in PRESETS:
            return lineage
        if not isinstance(base, str) or base == last or base not in {*entries, *PRESETS}:
            presets = ", ".join(PRESETS)
            if base == last:
                raise PreorderError(
                    f"there is no system {last!r}: choose from {presets}, or give it a `base`"
                )
            raise PreorderError(f"there is no base {base!r}: choose from {presets} or your own")
        if base in lineage:
            raise PreorderError(f"its bases go round in a circle: {', '.join([*lineage, base])}")
        if "output" in entries.get(base, {}):
            raise PreorderError(f"{base!r} is another tool's output, so it cannot be a `base`")
        lineage.append(base)


def _overrides(name: str, entry: Mapping[str, Any]) -> dict[str, Any]:
    overrides = {key: value for key, value in entry.items() if key != "base"}
    for section, key in _BY_SYSTEM:
        given = overrides.get(section)
        if isinstance(given, dict) and not isinstance(given.get(key, {}), dict):
            overrides[section] = given | {key: {name: given[key]}}
    return overrides


def _in_use(settings: SystemSettings, preset: Preset, pair: Pair) -> SystemSettings:
    alignment, preordering = settings.alignment, settings.preordering
    alignment = alignment.only("symmetrization", *settings_in_use(alignment))
    if "diagonal" not in aligner_kind(alignment).settings or not alignment.diagonal:
        preordering = preordering.without("first_diagonal")
    if settings.links:  # they stand for every alignment, so a second round would learn the same
        preordering = type(preordering)(rounds=1)
    further = {name: _lm_in_use(lm) for name, lm in sorted(settings.language_models.items())}
    metric = settings.tuning.metric or main_metric(pair.target)
    return settings.model_copy(
        update={
            "alignment": alignment,
            "preordering": preordering,
            "parser": _parser_in_use(settings.parser),
            "target_parser": settings.target_parser and _parser_in_use(settings.target_parser),
            "encoder": _encoder_in_use(settings.encoder, preset.preorderer, pair.source),
            "phrases": settings.phrases.without(*["reordering"] * (preset.units == "tuples")),
            "lm": _lm_in_use(settings.lm),
            "language_models": further,
            "joint": settings.joint if settings.joint.rescore else type(settings.joint)(),
            "ngrams": settings.ngrams.without("models"),
            "decoding": settings.decoding.without("distortion_limits"),
            "tuning": settings.tuning.model_copy(update={"metric": metric}),
        }
    )


def _encoder_in_use(
    encoder: EncoderSettings, preorderer: str | None, source: str
) -> EncoderSettings:
    if not (encoder.teach and preorderer and PREORDERERS[preorderer].can_be_taught):
        return EncoderSettings()
    return encoder.model_copy(update={"model": encoder.model or default_model(source)})


def _lm_in_use(lm: LanguageModelSettings) -> LanguageModelSettings:
    if lm.arpa:
        return lm.without("order", "prune")
    if lm.prune is None:
        return lm
    prune = lm.prune[: lm.order]
    return lm.model_copy(update={"prune": prune if any(prune) else ()})


def _parser_in_use(parser: ParserSettings) -> ParserSettings:
    return parser if parser.treebank else parser.without("training")
