"""Commands that convert to and from the field's text formats."""

from pathlib import Path

from preorder.cli.streams import print_lines
from preorder.core import storage
from preorder.core.errors import PreorderError
from preorder.core.links import load_links, pharaoh_lines
from preorder.core.orders import load_orders, order_lines
from preorder.core.text import Text
from preorder.core.trees import Trees
from preorder.lm.arpa import arpa_lines
from preorder.lm.model import LanguageModel
from preorder.model.moses import export_model, import_model
from preorder.phrases.moses_writer import phrase_table_lines
from preorder.phrases.table import PhraseTable
from preorder.reorder.classes import WordClasses
from preorder.reorder.patterns import Patterns
from preorder.syntax.conllu import conllu_lines


def import_moses(moses_ini: Path, model: Path, /) -> None:
    """Make a model from a phrase-based Moses system with text tables and an ARPA file.

    Its input must be tokenized and cased as it was for Moses.

    ```
    preorder import-moses mert-work/moses.ini imported
    preorder translate imported < test.tok.en
    ```

    Parameters
    ----------
    moses_ini
        The system's configuration.
    model
        The model folder to make.
    """
    import_model(moses_ini, model)


def export_moses(model: Path, folder: Path, /) -> None:
    """Write a model's tables, language model and moses.ini. Run Moses from that folder.

    ```
    preorder export-moses results/en-ja/baseline/model for-moses
    ```

    Parameters
    ----------
    model
        A model folder.
    folder
        The folder to make.
    """
    export_model(model, folder)


def show(folder: Path, /) -> None:
    """Print stored text, trees, links, orders, classes, patterns, a table or an n-gram model.

    ```
    preorder show results/en-ja/neural/model/lm > lm.arpa
    ```

    Parameters
    ----------
    folder
        A step's output, or a part of a model.
    """
    match kind := storage.kind_of(folder):
        case "text":
            print_lines(map(" ".join, Text.load(folder)))
        case "parsed text":  # the workflow keeps trees beside their tokens
            print_lines(conllu_lines(Text.load(folder.with_name("tokens")), Trees.load(folder)))
        case "word alignment":
            print_lines(pharaoh_lines(load_links(folder)))
        case "word order":
            print_lines(order_lines(load_orders(folder)))
        case "word clustering":
            classes = WordClasses.load(folder)
            print_lines(map("{}\t{}".format, classes.vocabulary.words, classes.classes))
        case "phrase table":
            print_lines(phrase_table_lines(PhraseTable.load(folder)))
        case "language model":
            print_lines(arpa_lines(LanguageModel.load(folder)))
        case "tuple model" | "target-tag model":
            show(folder / "lm")
        case "list of reordering patterns":
            print_lines(Patterns.load(folder).lines())
        case _:
            raise PreorderError(f"{folder} holds a {kind}, which has no text format")
