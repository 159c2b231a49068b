"""Models and n-best lists in Moses's formats."""

from collections.abc import Iterable, Iterator
from dataclasses import replace
from pathlib import Path

from preorder.core import storage
from preorder.core.errors import PreorderError
from preorder.core.escaping import escape, unescape
from preorder.core.files import write_lines
from preorder.core.text import Vocabulary
from preorder.corpus.processor import TextProcessor
from preorder.decode.features import Weights
from preorder.decode.settings import PENALTIES, SearchSettings
from preorder.decode.sources.guessing import GUESSED
from preorder.lm.arpa import arpa_lines, check_format, read_arpa
from preorder.lm.model import MARKERS, LanguageModel
from preorder.lm.model import escape as escape_marker
from preorder.model import folder
from preorder.model.finishing import Output
from preorder.model.moses_ini import read_moses_ini
from preorder.model.saving import new_model
from preorder.model.scoring import load_log_linear
from preorder.phrases.moses_reader import read_moses_tables
from preorder.phrases.moses_writer import phrase_table_lines, reordering_table_lines
from preorder.phrases.settings import Reordering
from preorder.phrases.spelling import Phrases, as_table

MOSES_FEATURES = {
    "LexicalReordering0": "reordering",
    "Distortion0": "distortion",
    "LM0": "language_model",
    "WordPenalty0": "word_penalty",
    "PhrasePenalty0": "phrase_penalty",
    "TranslationModel0": "translation",
}
# Moses has a weight for this one, but counts it only in the totals of its n-best lists.
_COPIED = "copied"


def import_model(ini: Path, output: Path) -> None:
    moses = read_moses_ini(ini)
    check_format(moses.arpa)  # before the tables, which may take long
    weights = {moses.search.distortion_limit: moses.weights}
    with new_model(output, folder.Description(search=moses.search, weights=weights)) as parts:
        table = read_moses_tables(moses.phrase_table, moses.reordering_table, moses.reordering)
        if 0 <= moses.max_phrase_length < table.max_source_length:
            raise PreorderError(
                f"{ini}: cannot import [max-phrase-length] {moses.max_phrase_length}, since every "
                f"phrase is used here: set it to {table.max_source_length}, the table's longest"
            )
        table.save(parts / folder.TABLE)
        lm = read_arpa(moses.arpa)
        if moses.max_lm_order is not None and moses.max_lm_order < lm.order:
            raise PreorderError(
                f"{ini}: cannot import order={moses.max_lm_order}, since every n-gram is used "
                f"here: set it to {lm.order}, the order of {moses.arpa}"
            )
        words = (escape_marker(unescape(word)) for word in lm.vocabulary.words[len(MARKERS) :])
        replace(lm, vocabulary=Vocabulary([*MARKERS, *words])).save(parts / folder.LM)
        TextProcessor.verbatim().save(parts / folder.TEXT)


def export_model(model: Path, output: Path) -> None:
    stored = folder.ModelFolder.open(model)
    loaded, search = load_log_linear(stored.scoring), stored.description.search
    # Moses copies the words that are guessed here, and scores all others alike.
    unknown = _unknown_to_moses(name for name in loaded.features.names if name != GUESSED.name)
    if unknown or loaded.table.units == "tuples":
        what = f"the features {', '.join(unknown)}" if unknown else "tuples for phrases"
        raise PreorderError(
            f"{model} has {what}, which Moses's formats lack: "
            "export a system without them, such as `baseline` or `neural`"
        )
    weights = stored.weights(loaded.features, search.distortion_limit)
    with storage.new_folder(output, "Moses model") as files:
        table, lm = (
            as_table(loaded.table, files),
            loaded.lm,
        )
        write_lines(files / "phrase-table.gz", phrase_table_lines(table))
        if table.reordering != "none":
            write_lines(files / "reordering-table.gz", reordering_table_lines(table))
        write_lines(files / "lm.arpa.gz", escaped_arpa_lines(lm))
        write_lines(files / "moses.ini", ini_lines(table, lm, weights, search))


def escaped_arpa_lines(lm: LanguageModel) -> Iterator[str]:
    """The ARPA file for text in which Moses's reserved characters are escaped."""
    typed = {escape_marker(marker): marker for marker in MARKERS}
    words = (escape(typed.get(word, word)) for word in lm.vocabulary.words[len(MARKERS) :])
    return arpa_lines(replace(lm, vocabulary=Vocabulary([*MARKERS, *words])))


def nbest_line(number: int, output: Output, reordering: Reordering) -> str:
    """A `|` in the text is escaped as Moses does, since it would end the field."""
    values = output.features
    if reordering == "wbe-msd":
        scores = values["reordering"]
        values["reordering"] = [*scores[:2], sum(scores[2:4]), *scores[4:6], sum(scores[6:])]
    text, features = output.text.replace("|", escape("|")), _named(values, reordering)
    return f"{number} ||| {text} ||| {' '.join(features)} ||| {output.draft.score:.6g}"


def _unknown_to_moses(features: Iterable[str]) -> list[str]:
    return [name for name in features if name not in (*MOSES_FEATURES.values(), _COPIED)]


def _named(values: Weights, reordering: Reordering) -> Iterator[str]:
    """Moses's features under its names, and then any others under their own."""
    names = MOSES_FEATURES | {name: name for name in _unknown_to_moses(values)}
    for name, role in names.items():
        if role in values and (role != "reordering" or reordering != "none"):
            yield f"{name}= " + " ".join(f"{value:.6g}" for value in values[role])


def ini_lines(
    table: Phrases, lm: LanguageModel, weights: Weights, search: SearchSettings
) -> Iterator[str]:
    reordering = table.reordering
    weights = {name: [0.0] for name in PENALTIES} | weights  # Moses always has both
    weights.pop(GUESSED.name, None)
    if reordering == "wbe-msd":
        # Tuning tells left jumps from right ones, where Moses has one weight for both.
        both = weights["reordering"]
        weights["reordering"] = [*both[:2], sum(both[2:4]) / 2, *both[4:6], sum(both[6:]) / 2]
    factors = "input-factor=0 output-factor=0"
    yield from ("[input-factors]", "0", "", "[mapping]", "0 T 0", "")
    yield from ("[distortion-limit]", str(search.distortion_limit), "")
    yield from ("[stack]", str(search.stack_size), "")
    yield from ("[max-phrase-length]", str(table.max_source_length), "")
    yield from ("[feature]", "UnknownWordPenalty", "WordPenalty", "PhrasePenalty", "Distortion")
    yield (
        f"PhraseDictionaryMemory name=TranslationModel0 num-features=4 {factors} "
        f"path=phrase-table.gz table-limit={search.table_limit}"
    )
    if reordering != "none":
        yield (
            f"LexicalReordering name=LexicalReordering0 num-features={len(weights['reordering'])} "
            f"{factors} type={reordering}-bidirectional-fe-allff path=reordering-table.gz"
        )
    yield from (f"KENLM name=LM0 factor=0 path=lm.arpa.gz order={lm.order}", "", "[weight]")
    yield f"UnknownWordPenalty0= {weights[_COPIED][0]:.6g}"
    yield from _named(weights, reordering)
