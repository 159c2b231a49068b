"""`preorder learn`."""

import logging
from pathlib import Path

from pydantic import ValidationError

from preorder.core.errors import PreorderError
from preorder.corpus.languages import Languages
from preorder.corpus.settings import Corpus
from preorder.memory.learnt import read_lessons
from preorder.model.lessons import approved_in, teach
from preorder.model.teaching import Teacher


def learn(
    model: Path, corpus: Path, /, *, encoding: str = "utf-8", columns: tuple[str, str] | None = None
) -> None:
    """Add approved translations to a model. They come back as they are, and serve other sentences.

    ```
    preorder learn results/en-ja/neural/model corrections.tsv
    preorder learn results/en-ja/neural/model reviewed/ja.po
    ```

    Parameters
    ----------
    model
        A model folder.
    corpus
        As in the config: a stem, a file with both languages, or a folder of catalogs.
    encoding
        The encoding of plain, TSV and CSV files.
    columns
        For a table whose header does not name the languages: the source's column and the target's.
    """
    try:
        given = Corpus.model_validate(
            {"path": str(corpus), "encoding": encoding, "columns": columns or []}
        )
    except ValidationError as error:
        raise PreorderError(error.errors()[0]["msg"].removeprefix("Value error, ")) from None
    teacher = Teacher.load(model)
    processor = teacher.reorderer.processor
    languages = Languages(processor.source_language, processor.target_language)
    learnt = sum(len(lesson.approved) for lesson in read_lessons(model))
    lesson = teach(teacher, approved_in(given, languages), learnt)
    count = sum(each.trains for each in lesson.approved)
    logging.getLogger(__name__).info("%s: learnt %s pair%s", model, f"{count:,}", "s" * (count > 1))
