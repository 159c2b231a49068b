"""Estimate a language model, or convert an ARPA file."""

from pathlib import Path

from preorder.core.errors import PreorderError
from preorder.core.parallel import usable_threads
from preorder.core.scratch import folder_beside
from preorder.core.text import Text
from preorder.corpus.rows import corpus_rows
from preorder.lm.arpa import read_arpa
from preorder.lm.estimate import Estimator
from preorder.lm.mixture import estimate_mixture
from preorder.lm.settings import LanguageModelSettings


def run(
    texts: list[Path] | None = None,
    *,
    output: Path,
    rows: Path | None = None,
    dev: Path | None = None,
    settings: LanguageModelSettings = LanguageModelSettings(),
    threads: int | None = None,
) -> None:
    """Estimate a modified Kneser-Ney language model, or convert the ARPA file in the settings.

    Parameters
    ----------
    texts
        Prepared texts. Without `dev` they are taken together.
    output
        The folder to store the model in.
    rows
        The `rows` of the first text's prepared corpus, which tell its corpora apart.
    dev
        A prepared text to fit a weight for each corpus and further text on.
    threads
        How many threads to use at most.
    """
    if settings.arpa is not None:
        model = read_arpa(Path(settings.arpa), folder_beside(output))
    elif texts:
        first, *more = (Text.load(text, read_only=True) for text in texts)
        parts = [*map(first.take, corpus_rows(rows, len(first))), *more]
        estimator = Estimator(parts, settings, usable_threads(threads), folder_beside(output))
        model = estimate_mixture(estimator, parts, Text.load(dev) if dev else None)
    else:
        raise PreorderError("a language model needs a text, or an ARPA file as its `arpa` setting")
    model.save(output)
