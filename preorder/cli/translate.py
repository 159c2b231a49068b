"""`preorder translate` and `preorder reorder`."""

import logging
import sys
from pathlib import Path
from typing import Annotated

from cyclopts import Parameter

from preorder.cli.streams import input_batches, print_lines
from preorder.core.errors import PreorderError
from preorder.core.files import open_bytes
from preorder.corpus.languages import Languages
from preorder.documents.saving import save_whole
from preorder.model.reorderer import Reorderer
from preorder.model.translator import Translator

_NBEST_ENTRIES_PER_BATCH = 20_000
_log = logging.getLogger(__name__)


def translate(
    model: Path,
    /,
    *,
    distortion_limit: int | None = None,
    stack_size: int | None = None,
    nbest: int | None = None,
    glossary: Path | None = None,
    glossary_encoding: str = "utf-8",
    file: Annotated[Path | None, Parameter(alias="--po")] = None,
    output: Path | None = None,
    no_memory: bool = False,
    pretokenized: bool = False,
    encoding: str = "utf-8",
    threads: int | None = None,
) -> None:
    """Translate standard input, writing one line for each line read, or a whole file.

    ```
    echo 'The file was not found.' | preorder translate results/en-ja/neural/model
    preorder translate results/en-ja/neural/model --nbest 10 < text.en > text.nbest
    preorder translate results/en-ja/neural/model --glossary terms.tsv --file ja.po --output ja.po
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
    file
        In place of standard input: a PO, POT, XLIFF or Qt TS file, whose empty entries are filled
        and marked for review, or an Android, JSON, .properties or HTML file to translate.
    output
        Where to write the translated file, which may be its own place. By default, standard output.
    no_memory
        Translate everything by machine, with no approved translations and no near matches.
    pretokenized
        Split the input at white space only, and leave the output as tokens.
    encoding
        The encoding of standard input. Its translation is UTF-8.
    threads
        The most threads to use; all CPUs by default.
    """
    if file and nbest is not None:
        raise PreorderError("a file holds one translation of a message: drop --nbest or --file")
    if output and not file:
        raise PreorderError("--output goes with --file: redirect the translation of standard input")
    translator = Translator.load(
        model,
        distortion_limit=distortion_limit,
        stack_size=stack_size,
        glossary=glossary,
        glossary_encoding=glossary_encoding,
        memory=not no_memory,
        threads=threads,
    )
    if file:
        _write_file(translator, file, output)
    elif nbest is not None:
        _print_nbest(translator, nbest, pretokenized, encoding)
    else:
        for lines in input_batches(encoding):
            print_lines(translator.translate(lines, pretokenized))


def _write_file(translator: Translator, file: Path, output: Path | None) -> None:
    from preorder.documents.filling import translate_file  # it would slow every other start

    with open_bytes(file) as stream:
        content = stream.read()
    processor = translator.reorderer.processor
    languages = Languages(processor.source_language, processor.target_language)
    filled = translate_file(str(file), content, translator.rated, languages)
    if output:
        save_whole(output, filled.content)
    else:
        sys.stdout.buffer.write(filled.content)
    for note in filled.left:
        _log.warning("%s, %s", file, note)
    _log.info("%s: %d translated, %d left untranslated", file, filled.translated, len(filled.left))


def _print_nbest(translator: Translator, count: int, pretokenized: bool, encoding: str) -> None:
    from preorder.model.moses import nbest_line

    done, reordering = 0, translator.decoder.model.table.reordering
    for lines in input_batches(encoding, _NBEST_ENTRIES_PER_BATCH // max(count, 1)):
        lists = enumerate(translator.scored(lines, count, pretokenized), done)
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
