"""The `show` command. A kind's module is imported only when it is shown."""

import json
from collections.abc import Callable, Iterable, Iterator
from pathlib import Path

from preorder.cli.streams import print_lines
from preorder.cli.summaries import json_lines, summary, tab_separated
from preorder.core import storage
from preorder.core.errors import PreorderError
from preorder.core.files import read_lines

Lines = Iterable[str]


def show(path: Path, /) -> None:
    """Print a step's output as text, in the field's format if there is one.

    ```
    preorder show results/en-ja/neural/model/lm > lm.arpa
    ```

    Parameters
    ----------
    path
        The folder or file that a step wrote, a model, or a part of one.
    """
    print_lines(_file(path) if path.is_file() else _folder(path))


def _file(path: Path) -> Lines:
    if path.suffix != ".json":
        return read_lines(path)
    try:
        return json_lines(json.loads(path.read_bytes()))
    except ValueError as error:
        raise PreorderError(f"{path} is not JSON: {error}") from error


def _folder(path: Path) -> Lines:
    kind = storage.kind_of(path)
    if kind not in FORMS:
        raise PreorderError(f"{path} holds a {kind}, which this release does not know")
    return FORMS[kind](path)


def _text(path: Path) -> Lines:
    from preorder.core.text import Text

    return map(" ".join, Text.load(path))


def _trees(path: Path) -> Lines:
    from preorder.core.trees import Trees, load_words
    from preorder.syntax.conllu import conllu_lines

    return conllu_lines(load_words(path), Trees.load(path))


def _links(path: Path) -> Lines:
    from preorder.core.links import load_links, pharaoh_lines

    return pharaoh_lines(load_links(path))


def _directions(path: Path) -> Iterator[str]:
    from preorder.align.directions import UNALIGNED, Directions

    forward, reverse = Directions.load(path)
    for row in range(forward.row_count):
        sources, targets = forward.row(row).tolist(), reverse.row(row).tolist()
        both = sorted((i, j) for j, i in enumerate(sources)), enumerate(targets)
        yield "\t".join(
            " ".join(f"{i}-{j}" for i, j in links if UNALIGNED not in (i, j)) for links in both
        )


def _orders(path: Path) -> Lines:
    from preorder.core.orders import load_orders, order_lines

    return order_lines(load_orders(path))


def _line_numbers(path: Path) -> Lines:
    from preorder.corpus.rows import load_rows

    return map(str, load_rows(path) + 1)


def _classes(path: Path) -> Lines:
    from preorder.classes.model import WordClasses

    classes = WordClasses.load(path)
    return map("{}\t{}".format, classes.vocabulary.words, classes.classes, strict=False)


def _samples(path: Path) -> Lines:
    from preorder.reorder.swap.readable import sample_rows
    from preorder.reorder.swap.samples import Samples

    return tab_separated(sample_rows(Samples.load(path)))


def _regression(path: Path) -> Lines:
    from preorder.reorder.swap.linear import load
    from preorder.reorder.swap.readable import weight_rows

    return tab_separated(weight_rows(load(path)))


def _swap_network(path: Path) -> Lines:
    from preorder.reorder.swap.features import FeatureSpace

    space = FeatureSpace.from_arrays(storage.load(path, "swap network").arrays)
    return [*summary(path), f"features\t{' '.join(space.names)}"]


def _graphs(path: Path) -> Iterator[str]:
    from preorder.core.graphs import ARC, Graphs

    arcs, tags, _ = Graphs.load(path)[0]
    yield "\t".join(["line", *(ARC.names or ()), *(["tag"] if tags else [])])
    for row in range(arcs.row_count):
        names = tags.vocabulary.decode(tags.sentences.row(row)) if tags else []
        yield from tab_separated(
            (row + 1, *arc, *names[arc["position"] :][:1]) for arc in arcs.row(row)
        )


def _patterns(path: Path) -> Lines:
    from preorder.reorder.graphs.patterns import Patterns

    return Patterns.load(path).lines()


def _phrase_table(path: Path) -> Lines:
    from preorder.phrases.moses_writer import phrase_table_lines
    from preorder.phrases.spelling import as_table, load_phrases

    return phrase_table_lines(as_table(load_phrases(path)))


def _guesser(path: Path) -> Iterator[str]:
    from preorder.unknown.guesser import KIND, Learnt

    learnt = Learnt(**storage.load(path, KIND).details["learnt"])
    yield from tab_separated(("shape", shape, *own) for shape, own in learnt.methods.items())
    for name, edge in zip(("prefix", "suffix"), learnt.affixes, strict=True):
        for own, others in edge.swaps.items():
            yield from tab_separated((name, own, *each) for each in others.items())


def _memory(path: Path) -> Lines:
    from preorder.memory.stored import StoredShelf

    return (json.dumps(each[:4], ensure_ascii=False) for each in StoredShelf.load(path))


def _language_model(path: Path) -> Lines:
    from preorder.lm.arpa import arpa_lines
    from preorder.lm.model import LanguageModel

    return arpa_lines(LanguageModel.load(path))


def _processor(path: Path) -> Iterator[str]:
    from preorder.core.text import Vocabulary
    from preorder.corpus.processor import KIND

    arrays, details = storage.load(path, KIND)
    yield from json_lines(details | {"spacing": json.loads(arrays["spacing"].tobytes())})
    yield from (f"form\t{form}" for form in Vocabulary.from_array(arrays["forms"]).words[::-1])


def _prepared_corpus(path: Path) -> Lines:
    columns = (_folder(path / name) for name in ("rows", "source", "target"))
    return tab_separated(zip(*columns, strict=True))


def _scores(path: Path) -> Lines:
    details = storage.load(path, "scored translation").details
    scores, signatures = details["scores"], details["signatures"]
    rows = ((metric, f"{score:.2f}", signatures[metric]) for metric, score in scores.items())
    return tab_separated([("metric", "score", "signature"), *rows])


def _own_text(*patterns: str) -> Callable[[Path], Lines]:
    """The form of a folder that holds text files: one as it is, or several side by side."""

    def lines(path: Path) -> Lines:
        storage.load(path, storage.kind_of(path))
        first, *others = (read_lines(file) for each in patterns for file in sorted(path.glob(each)))
        return tab_separated(zip(first, *others, strict=True)) if others else first

    return lines


FORMS: dict[str, Callable[[Path], Lines]] = {
    "downloaded corpus": summary,
    "dev or test set": _own_text("source.txt", "reference-*.txt"),
    "text": _text,
    "prepared corpus": _prepared_corpus,
    "target casing": summary,
    "row selection": _line_numbers,
    "text processor": _processor,
    "parser": summary,
    "parsed text": _trees,
    "two-way alignment": _directions,
    "word alignment": _links,
    "word clustering": _classes,
    "list of labelled samples": _samples,
    "rule list": _own_text("rules.txt"),
    "swap regression": _regression,
    "swap network": _swap_network,
    "contextual preorderer": summary,
    "pretrained encoder": summary,
    "fine-tuned encoder": summary,
    "teacher's judgements": summary,
    "word order": _orders,
    "plain-text corpus": _own_text(
        "lines.txt", "source.txt", "target.txt", "links.txt", "orders.txt"
    ),
    "list of reordering patterns": _patterns,
    "set of reordering graphs": _graphs,
    "phrase index": _phrase_table,
    "phrase table": _phrase_table,
    "word guesser": _guesser,
    "joint model": summary,
    "language model": _language_model,
    "tuple model": lambda path: _language_model(path / "lm"),
    "target-tag model": lambda path: _language_model(path / "lm"),
    "list of tuples": summary,
    "translation memory": _memory,
    "translation model": summary,
    "Moses model": _own_text("moses.ini"),
    "translation": _own_text("translation.txt"),
    "scored translation": _scores,
    "checkpoint": summary,
}
