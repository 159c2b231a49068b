"""The languages that a bilingual file declares, against those of a pair."""

from preorder.core.errors import PreorderError
from preorder.corpus.languages import Languages, closer_side, same_language


def fits(declared: Languages, wanted: Languages) -> bool:
    """A side that is empty or undetermined fits any language."""
    return all(
        {one, other} & {"", "und"} or same_language(one, other)
        for one, other in zip(declared, wanted, strict=True)
    )


def described(declared: Languages) -> str:
    sides = zip(("from", "into"), declared, strict=True)
    return " ".join(f"{word} {code}" for word, code in sides if code)


def pair_step(name: object, declared: Languages, wanted: Languages) -> int:
    """1 if the file's pairs run as wanted, and -1 if they run the other way."""
    # Between two locales of one language, both ways fit.
    for step in (-1, 1) if closer_side(declared.target, wanted) == "source" else (1, -1):
        if fits(Languages(*declared[::step]), wanted):
            return step
    raise PreorderError(
        f"{name} translates {described(declared)}, but the pair is {'-'.join(wanted)}"
    )
