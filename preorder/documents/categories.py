"""Plurals that a file keeps by CLDR's categories, of which the target has its own."""

from collections.abc import Mapping

from preorder.corpus.formats.plurals import Form, cldr_forms
from preorder.corpus.languages import Languages


def target_categories(
    texts: Mapping[str, str], languages: Languages, ordinal: bool = False
) -> dict[str, tuple[str, int | None]]:
    """For each of the target's categories, which of the source's to translate, and its count.

    `texts` has the source's by category, `other` among them. A target that CLDR does not know gets
    the same categories.
    """
    if not (forms := cldr_forms(languages.target, ordinal)):
        return {category: (category, None) for category in texts}
    if ordinal:
        return dict.fromkeys(forms, ("other", None))
    return {category: _source(texts, form) for category, form in forms.items()}


def _source(texts: Mapping[str, str], form: Form) -> tuple[str, int]:
    count = form.wording(texts.get("one", texts["other"]), texts["other"])[1]
    return "one" if count == 1 and "one" in texts else "other", count
