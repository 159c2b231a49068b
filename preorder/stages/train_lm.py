"""Estimate a language model, or convert an ARPA file."""

from pathlib import Path

from preorder.core.errors import PreorderError
from preorder.core.parallel import usable_threads
from preorder.core.text import Text
from preorder.lm.arpa import read_arpa
from preorder.lm.estimate import estimate
from preorder.lm.settings import LanguageModelSettings


def run(
    texts: list[Path] | None = None,
    *,
    output: Path,
    settings: LanguageModelSettings = LanguageModelSettings(),
    threads: int | None = None,
) -> None:
    """Estimate a modified Kneser-Ney language model, or convert the ARPA file in the settings.

    Parameters
    ----------
    texts
        Prepared texts, which are taken together.
    output
        The folder to store the model in.
    threads
        How many threads to use at most.
    """
    if settings.arpa is not None:
        model = read_arpa(Path(settings.arpa))
    elif texts:
        model = estimate(
            Text.concatenate(list(map(Text.load, texts))), settings, usable_threads(threads)
        )
    else:
        raise PreorderError("a language model needs a text, or an ARPA file as its `arpa` setting")
    model.save(output)
