"""The `remember` step."""

from pathlib import Path

from preorder.corpus.exclusions import read_exclusions, sentence_key
from preorder.corpus.formats.approved import Approved
from preorder.corpus.formats.paragraphs import lines_of
from preorder.corpus.languages import Languages
from preorder.corpus.reading import read_approved
from preorder.corpus.settings import Corpus
from preorder.memory.stored import StoredShelf


def run(
    *,
    corpora: list[Corpus],
    source_language: str,
    target_language: str,
    output: Path,
    exclusions: Path | None = None,
    sets: tuple[Path, ...] = (),
) -> None:
    """Store the training corpora's pairs as a translation memory.

    Parameters
    ----------
    corpora
        Local corpora, as a JSON list. Where they disagree, the later wins.
    source_language
        The source's language code.
    target_language
        The target's language code.
    output
        The folder to make.
    exclusions
        The keys of dev and test sentences. A pair is left out if both its sides are among them.
    sets
        Folders from `read-set`, whose pairs are left out too.
    """
    languages, excluded = (
        Languages(source_language, target_language),
        read_exclusions(exclusions, sets),
    )

    def is_own(approved: Approved) -> bool:
        lines = lines_of([approved._replace(trains=True)]) if excluded else ()
        return not any(all(sentence_key(side) in excluded for side in pair) for pair in lines)

    output.parent.mkdir(parents=True, exist_ok=True)
    pairs = (filter(is_own, read_approved(corpus, languages)) for corpus in corpora)
    StoredShelf.build(pairs, source_language, output.parent).save(output)
