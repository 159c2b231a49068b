"""The served language pairs, under the codes that LibreTranslate's clients look for."""

from collections.abc import Iterable, Sequence

import langcodes

from preorder.core.errors import PreorderError
from preorder.corpus.languages import (
    Languages,
    Locale,
    Side,
    best_match,
    parse_locale,
    same_language,
)

_OLDER_CODES = {"zt": "zh-Hant", "pb": "pt-BR"}  # LibreTranslate's own, which it still takes


def public_codes(codes: Iterable[str]) -> dict[str, str]:
    """Weblate uses a language only if the list has its code exactly, or a more general one.

    So `ko_KR` is listed as `ko`, unless another model has that. Chinese always shows its script,
    since under a plain `zh` Weblate would take Simplified text for Traditional.
    """
    locales = {code: parse_locale(code) for code in codes}
    public = {}
    for code, locale in locales.items():
        usual = langcodes.Language.make(locale.language, script=locale.script).maximize().territory
        general = locale._replace(region="")
        # CLDR's usual Portuguese is Brazil's, but to these clients `pt` is Portugal's.
        is_usual = locale.region == ("PT" if locale.language == "pt" else usual)
        public[code] = _tag(general if is_usual and general not in locales.values() else locale)
    return public


def _tag(locale: Locale) -> str:
    is_implied = locale.language != "zh" and all(
        parse_locale(code).script == locale.script
        for code in (locale.language, f"{locale.language}-{locale.region}".rstrip("-"))
    )
    return "-".join(filter(None, locale._replace(script="") if is_implied else locale))


def meant(code: str) -> str:
    return _OLDER_CODES.get(code.lower(), code)


def pairs_for(pairs: Sequence[Languages], side: Side, code: str) -> list[Languages]:
    """Those with the closest code on that side. Another region will do, but no other script."""
    fitting = [pair for pair in pairs if same_language(pair.of(side), meant(code))]
    try:
        best = best_match(meant(code), (pair.of(side) for pair in fitting), "the server")
    except PreorderError:  # several are as close
        return fitting
    return [pair for pair in fitting if pair.of(side) == best] or fitting


def choose(pairs: Sequence[Languages], source: str, target: str) -> Languages:
    """The one pair that fits. `auto` fits any source."""
    if (asked := Languages(source, target)) in pairs:
        return asked
    from_source = [pair for pair in pairs if same_language(pair.source, meant(source))]
    fitting = pairs_for(pairs if source == "auto" else from_source, "target", target)
    if source != "auto":
        fitting = pairs_for(fitting, "source", source)
    if len(fitting) != 1:
        served = ", ".join(" to ".join(pair) for pair in pairs)
        raise PreorderError(f"choose a source and a target from these: {served}")
    return fitting[0]
