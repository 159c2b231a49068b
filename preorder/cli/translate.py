"""`preorder translate` and `preorder reorder`."""

from pathlib import Path

from preorder.cli.streams import input_batches, print_lines
from preorder.core.errors import PreorderError
from preorder.model.catalogs import fill_catalog
from preorder.model.moses import nbest_line
from preorder.model.reorderer import Reorderer
from preorder.model.translator import Translator

_NBEST_ENTRIES_PER_BATCH = 20_000


def translate(
    model: Path,
    /,
    *,
    distortion_limit: int | None = None,
    stack_size: int | None = None,
    nbest: int | None = None,
    glossary: Path | None = None,
    glossary_encoding: str = "utf-8",
    po: Path | None = None,
    pretokenized: bool = False,
    encoding: str = "utf-8",
    threads: int | None = None,
) -> None:
    """Translate standard input, writing one line for each line read.

    ```
    echo 'The file was not found.' | preorder translate results/en-ja/neural/model
    preorder translate results/en-ja/neural/model --nbest 10 < text.en > text.nbest
    preorder translate results/en-ja/neural/model --glossary terms.tsv --po ja.po > filled.po
    ```

    Parameters
    ----------
    model
        A model folder.
    distortion_limit
        The longest jump between source phrases, from 0 to 60. By default, the model's own.
    stack_size
        Hypotheses kept for each number of translated words. Smaller is faster.
    nbest
        Write this many distinct translations of each line, in Moses's n-best format.
    glossary
        A file of terms whose translation is forced: TSV, CSV, XLSX or TBX.
    glossary_encoding
        The encoding of a TSV or CSV glossary: utf-16 for a spreadsheet's "Unicode text".
    po
        In place of reading standard input, write this gettext catalog with its empty entries
        translated and marked fuzzy.
    pretokenized
        Split the input at white space only, and leave the output as tokens.
    encoding
        The encoding of the input. The output is UTF-8.
    threads
        The most threads to use; all CPUs by default.
    """
    if po and nbest is not None:
        raise PreorderError("a catalog holds one translation of a message: drop --nbest or --po")
    translator = Translator.load(
        model,
        distortion_limit=distortion_limit,
        stack_size=stack_size,
        glossary=glossary,
        glossary_encoding=glossary_encoding,
        threads=threads,
    )
    if po:
        language = translator.reorderer.processor.target_language
        print_lines([fill_catalog(po, language, translator.translate).removesuffix("\n")])
    elif nbest is not None:
        _print_nbest(translator, nbest, pretokenized, encoding)
    else:
        for lines in input_batches(encoding):
            print_lines(translator.translate(lines, pretokenized))


def _print_nbest(translator: Translator, count: int, pretokenized: bool, encoding: str) -> None:
    done, reordering = 0, translator.decoder.model.table.reordering
    for lines in input_batches(encoding, _NBEST_ENTRIES_PER_BATCH // max(count, 1)):
        lists = enumerate(translator.nbest(lines, count, pretokenized), done)
        print_lines(nbest_line(number, one, reordering) for number, found in lists for one in found)
        done += len(lines)


def reorder(
    model: Path,
    /,
    *,
    indices: bool = False,
    pretokenized: bool = False,
    encoding: str = "utf-8",
    threads: int | None = None,
) -> None:
    """Put the tokens of each line of standard input in the target language's order.

    ```
    echo 'The file was not found.' | preorder reorder results/en-ja/neural/model
    ```

    Parameters
    ----------
    model
        A model folder.
    indices
        Write the tokens' positions, counted from 0, in place of the tokens.
    pretokenized
        Split the input at white space only.
    encoding
        The encoding of the input. The output is UTF-8.
    threads
        The most threads to use; all CPUs by default.
    """
    reorderer = Reorderer.load(model, threads)
    for lines in input_batches(encoding):
        if indices:
            print_lines(" ".join(map(str, row)) for row in reorderer.indices(lines, pretokenized))
        else:
            print_lines(reorderer.reorder(lines, pretokenized))
