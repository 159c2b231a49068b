"""The answers to LibreTranslate's calls, apart from HTTP."""

from collections.abc import Callable, Sequence
from pathlib import PurePosixPath
from typing import Any

from preorder.core.errors import PreorderError
from preorder.corpus.language_names import english_name
from preorder.corpus.languages import Languages, parse_locale, same_language
from preorder.documents import filling
from preorder.documents.html import translate_html
from preorder.documents.units import Filled, Translate
from preorder.messages.message import Answer, Message
from preorder.model.translator import Translator
from preorder.serve.detection import Detected, detect
from preorder.serve.pairs import choose, meant, pairs_for, public_codes
from preorder.serve.requests import Direction, Query, Upload

FILE_SUFFIXES = (".txt", *filling.SUFFIXES)
_BATCH_MESSAGES = 50  # the most that are translated for a client that has left

# Weblate saves a server's address only if this call succeeds, whatever languages it lists.
_WEBLATE_CHECK = (["test"], "en", "de")

StopIfGone = Callable[[], None]  # raises if the client has hung up


class Service:
    def __init__(self, translators: Sequence[Translator]) -> None:
        own_pairs = list(map(_own_pair, translators))
        public = public_codes(code for pair in own_pairs for code in pair)
        self.codes = sorted(set(public.values()))
        self.models: dict[Languages, Translator] = {}
        for (source, target), translator in zip(own_pairs, translators, strict=True):
            pair = Languages(public[source], public[target])
            if self.models.setdefault(pair, translator) is not translator:
                raise PreorderError(f"two models translate {source}-{target}: serve one of them")
        self.pairs = list(self.models)

    def languages(self) -> list[dict[str, Any]]:
        return [
            {**named(code), "targets": [target for source, target in self.pairs if source == code]}
            for code in self.codes
        ]

    def model(self, direction: Direction, texts: Sequence[str]) -> Translator:
        source = direction.source
        if source == "auto":
            source = self._detect_source(texts, direction.target).language
        return self.models[choose(self.pairs, source, direction.target)]

    def translate(self, query: Query, stop_if_gone: StopIfGone) -> dict[str, Any]:
        source, detected = query.source, None
        if source == "auto":
            detected = self._detect_source(query.texts, query.target)
            source = detected.language
        if self._needs_no_model(query, source):
            results = [[Answer(text)] for text in query.texts]
        else:
            translator = self.models[choose(self.pairs, source, query.target)]
            results = _translations(translator, query, stop_if_gone)
        answer: dict[str, list[Any]] = {"translatedText": [best.text for best, *_ in results]}
        if ratings := [best.rating for best, *_ in results if best.rating]:
            answer["origin"] = [rating.origin for rating in ratings]
            answer["confidence"] = [rating.confidence for rating in ratings]
        if detected:
            answer["detectedLanguage"] = [detected._asdict()] * len(results)
        if query.alternatives > 0:
            answer["alternatives"] = [[each.text for each in others] for _, *others in results]
        return {key: each[0] if isinstance(query.q, str) else each for key, each in answer.items()}

    def translate_file(self, upload: Upload, stop_if_gone: StopIfGone) -> Filled:
        texts: list[str] = []

        def note(messages: list[Message]) -> list[Answer]:
            texts.extend(message.text for message in messages)
            return [Answer(message.text) for message in messages]

        if upload.direction.source == "auto":
            _filled(upload, note, Languages("und", meant(upload.direction.target)))
        translator = self.model(upload.direction, texts)
        return _filled(
            upload, _translate_with(translator, True, stop_if_gone), _own_pair(translator)
        )

    def _detect_source(self, texts: Sequence[str], target: str) -> Detected:
        sources = [pair.source for pair in pairs_for(self.pairs, "target", target)]
        if not sources:
            choose(self.pairs, "auto", target)  # refuses, and lists the pairs
        found = detect(texts, sources)[0]
        if found.language not in sources and not same_language(found.language, meant(target)):
            raise PreorderError(
                f"the text seems to be {english_name(found.language)}, but {target} is translated "
                f"only from {', '.join(sources)}: if it is one of those, give it as the source"
            )
        return found

    def _needs_no_model(self, query: Query, source: str) -> bool:
        into_target = pairs_for(self.pairs, "target", query.target)
        if pairs_for(into_target, "source", source):
            return False
        if (query.q, source, query.target) == _WEBLATE_CHECK:
            return True
        is_served = any(same_language(code, meant(source)) for code in self.codes)
        locales = [parse_locale(meant(code)) for code in (source, query.target)]
        if query.source == "auto":  # which finds no region
            return is_served and locales[0][:2] == locales[1][:2]
        return is_served and locales[0] == locales[1]


def named(code: str) -> dict[str, str]:
    return {"code": code, "name": english_name(code)}


def _own_pair(translator: Translator) -> Languages:
    processor = translator.reorderer.processor
    return Languages(processor.source_language, processor.target_language)


def _translations(
    translator: Translator, query: Query, stop_if_gone: StopIfGone
) -> list[list[Answer]]:
    """For each text, the best and then its alternatives. As in LibreTranslate, HTML has none."""
    if query.format == "html":
        translate = _translate_with(translator, False, stop_if_gone)
        return [
            [Answer(text)] for text in translate_html(query.texts, translate, _own_pair(translator))
        ]
    messages, count = list(map(Message, query.texts)), 1 + max(query.alternatives, 0)
    return _in_batches(translator, messages, count, query.rated, stop_if_gone)


def _translate_with(translator: Translator, rated: bool, stop_if_gone: StopIfGone) -> Translate:
    return lambda messages: [
        best for (best,) in _in_batches(translator, messages, 1, rated, stop_if_gone)
    ]


def _in_batches(
    translator: Translator,
    messages: list[Message],
    count: int,
    rated: bool,
    stop_if_gone: StopIfGone,
) -> list[list[Answer]]:
    results = []
    for start in range(0, len(messages), _BATCH_MESSAGES):
        stop_if_gone()
        results += translator.answers(messages[start : start + _BATCH_MESSAGES], count, rated)
    return results


def _filled(upload: Upload, translate: Translate, languages: Languages) -> Filled:
    suffix = PurePosixPath(upload.name).suffix.lower()
    if suffix not in FILE_SUFFIXES:
        raise PreorderError(f"the file's name must end in one of {', '.join(FILE_SUFFIXES)}")
    if suffix != ".txt":
        return filling.translate_file(upload.name, upload.content, translate, languages)
    try:
        lines = upload.content.decode("utf-8-sig").split("\n")
    except UnicodeDecodeError:
        raise PreorderError(f"{upload.name} is not UTF-8 text: save it as that") from None
    answers = translate(list(map(Message, lines)))
    return Filled("\n".join(text for text, _ in answers).encode(), len(lines), [])
