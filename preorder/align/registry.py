"""The aligners by name. Each module is imported only when used, so an edit reruns only its own."""

from typing import NamedTuple

from preorder.align.settings import AlignerSettings


class Kind(NamedTuple):
    module: str  # has `align(source, target, settings, threads) -> Directions`
    settings: tuple[str, ...]  # those that it reads


_BUILT_IN = {
    "hmm": Kind("preorder.align.hmm", ("model", "iterations")),
    "fast_align": Kind("preorder.align.fast_align", ("model", "iterations", "diagonal")),
}
_PROGRAMS = {
    "fast_align": Kind(
        "preorder.align.fast_align_program", ("executable", "iterations", "diagonal")
    ),
    "eflomal": Kind("preorder.align.eflomal_program", ()),
}


def aligner_kind(settings: AlignerSettings) -> Kind:
    return _PROGRAMS.get(settings.program) or _BUILT_IN[settings.model]


def settings_in_use(settings: AlignerSettings) -> tuple[str, ...]:
    return "program", *aligner_kind(settings).settings
