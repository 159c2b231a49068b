"""What a model has learnt: adding to it, and keeping it through a rebuild."""

import threading
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager
from os import PathLike
from pathlib import Path
from typing import TYPE_CHECKING

from filelock import FileLock

from preorder.core.errors import PreorderError
from preorder.corpus.formats.approved import Approved
from preorder.corpus.languages import Languages, base_language
from preorder.corpus.processor import TextProcessor
from preorder.corpus.reading import is_local, read_approved
from preorder.corpus.settings import Corpus
from preorder.memory.learnt import FILE, LearntShelf, Lesson, add_lessons, read_lessons
from preorder.model import folder
from preorder.model.arguments import checked_pairs

if TYPE_CHECKING:  # they are slow to import, and most translators learn nothing
    from preorder.learn.adapting import Adapted
    from preorder.model.teaching import Teacher

Material = Iterable[tuple[object, object]] | str | PathLike[str] | Corpus

_LOCK = ".learning"


@contextmanager
def locked(model: Path) -> Iterator[None]:
    """While a lesson is added, or while a rebuild takes the lessons and replaces the folder."""
    lock = FileLock(model / _LOCK)
    try:
        lock.acquire()
    except OSError as error:
        raise PreorderError(f"cannot write in {model}: {error.strerror}") from error
    try:
        yield
    finally:
        lock.release()


def approved_in(material: Material, languages: Languages) -> Iterable[Approved]:
    if isinstance(material, str | PathLike):
        material = Corpus(path=str(Path(material)))
    if not isinstance(material, Corpus):
        return checked_pairs(material)
    if not is_local(material):
        raise PreorderError("a model learns from local files: give the corpus a `path`")
    return read_approved(material, languages)


def teach(teacher: Teacher, corpus: Iterable[Approved], learnt: int) -> Lesson:
    """Store a lesson in the folder that the teacher's model came from, if it has one."""
    from preorder.model.teaching import within_limit

    lesson = teacher.lesson(within_limit(corpus, learnt))
    teacher.check_direction(lesson)
    if origin := teacher.reorderer.origin:
        with locked(folder.unchanged(origin).path):
            add_lessons(folder.unchanged(origin).path, [lesson])
    return lesson


def carry_over(old: Path, new: Path) -> None:
    """Teach a new model what the one that it replaces has learnt. Its words may be others."""
    if lessons := read_lessons(old):
        from preorder.model.teaching import Teacher

        teacher = Teacher.load(new)
        if (before := _bases(old)) and before != _bases(new):
            raise PreorderError(
                f"{old / FILE} holds learnt pairs of other languages, {'-'.join(before)}: "
                "move that file away"
            )
        add_lessons(new, [teacher.lesson(lesson.approved) for lesson in lessons])


def _bases(model: Path) -> tuple[str, ...] | None:
    """Its languages, unless it is damaged."""
    try:
        processor = TextProcessor.load(model / folder.TEXT)
    except PreorderError:
        return None
    return base_language(processor.source_language), base_language(processor.target_language)


class Lessons:
    """Those of one loaded model. Any number of threads may use it."""

    def __init__(self, language: str, lessons: Iterable[Lesson] = ()) -> None:
        self._lessons, self._lock = list(lessons), threading.Lock()
        self.shelf = LearntShelf(language)
        for lesson in self._lessons:
            self.shelf.add(lesson)
        self._pairs = sum(len(lesson.approved) for lesson in self._lessons)
        self._adapted: tuple[int, Adapted | None] = 0, None
        self._teacher: Teacher | None = None  # kept for its tokenizer

    def __len__(self) -> int:
        return self._pairs

    def learn(self, teacher: Callable[[], Teacher], corpus: Iterable[Approved]) -> int:
        with self._lock:
            self._teacher = self._teacher or teacher()
            lesson = teach(self._teacher, corpus, len(self))
            self.shelf.add(lesson)
            self._lessons.append(lesson)
            self._pairs += len(lesson.approved)
        return sum(each.trains for each in lesson.approved)

    def adapted(self, adapt: Callable[[list[Lesson]], Adapted | None]) -> Adapted | None:
        """It is made again when it is first needed after a lesson."""
        if self._adapted[0] < len(self._lessons):
            with self._lock:
                if self._adapted[0] < len(self._lessons):
                    self._adapted = len(self._lessons), adapt(self._lessons)
        return self._adapted[1]
