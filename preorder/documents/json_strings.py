"""JSON of messages, flat or nested: each string is replaced by its translation, and no key."""

import json
import re
from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass, field
from functools import partial

from preorder.core.errors import LineError, PreorderError
from preorder.corpus.formats.inline import Code, Passage
from preorder.corpus.formats.xml_tree import MAX_DEPTH, decoded
from preorder.corpus.languages import Languages
from preorder.documents.categories import target_categories
from preorder.documents.units import Document, Edit, Unit, require_languages, space_before
from preorder.messages.message import Message

_TOKEN = re.compile(r'"(?:[^"\\]++|\\.)*+"|[][{}]|[^][{}",:\s\ufeff]+')
_PLURAL_KEY = re.compile(r"((?:.*[_.])?)(zero|one|two|few|many|other)")
# References of i18next and Vue to other messages, and browser extensions' placeholders.
_REFERENCE = re.compile(r"(\$t\([^()]*\)|@(?:\.\w+)?:(?:\([\w.-]+\)|[\w.-]*\w)|\$\w+\$)")
# Where each message is an object, the key of its text and those of its notes.
_TEXT_KEYS, _NOTE_KEYS = {"message", "defaultMessage"}, {"description", "placeholders", "id"}


@dataclass(slots=True)
class _Value:
    key: str
    key_start: int
    start: int
    end: int
    text: str | None = None  # if it is a string
    members: list[_Value] = field(default_factory=list)


def read(content: bytes, name: str, languages: Languages) -> Document:
    text, encoding = decoded(content, name, "utf-8")
    root = _parse(text, name)
    heading = []
    for member in root.members:
        if member.key == "@@locale" and member.text:  # Flutter's
            require_languages(name, Languages(member.text, ""), languages)
            code = _quoted(languages.target.replace("-", "_"))
            heading.append(Edit(member.start, member.end, code))
    members = [member for member in root.members if not _is_note(member)]
    if all(map(_is_described, members)):
        root.members = [
            each for member in members for each in member.members if each.key in _TEXT_KEYS
        ]
    return Document(
        text, encoding, list(_units(text, root, languages)), "backslashreplace", heading
    )


def _parse(text: str, name: str) -> _Value:
    """The standard parser checks the text, but tells no places."""
    too_deep = PreorderError(f"{name} is nested deeper than the limit of {MAX_DEPTH} levels")
    try:
        json.loads(text.removeprefix("\ufeff"), parse_int=str)
    except json.JSONDecodeError as error:
        raise LineError(name, error.lineno, f"not valid JSON: {error.msg}") from None
    except RecursionError:
        raise too_deep from None
    opened, key = [_Value("", 0, -1, 0)], None
    for token in _TOKEN.finditer(text):
        parent = opened[-1]
        if token[0] in ("]", "}"):
            opened.pop()
        elif key is None and parent.start >= 0 and text[parent.start] == "{":
            key = token
        else:
            value = _Value(json.loads(key[0]) if key else "", (key or token).start(), *token.span())
            parent.members.append(value)
            key = None
            if token[0][0] == '"':
                value.text = json.loads(token[0])
            elif token[0] in ("[", "{"):
                opened.append(value)
            if len(opened) > MAX_DEPTH:
                raise too_deep
    return opened[0].members[0]


def _is_note(value: _Value) -> bool:
    """Such as ARB's `@title`, MediaWiki's `@metadata` and `$schema`."""
    return value.key.startswith(("$schema", "@" if value.text is None else "@@"))


def _is_described(value: _Value) -> bool:
    keys = {member.key for member in value.members}
    return len(keys & _TEXT_KEYS) == 1 and keys <= _TEXT_KEYS | _NOTE_KEYS


def _units(text: str, parent: _Value, languages: Languages) -> Iterator[Unit]:
    stems: dict[str, dict[str, _Value]] = defaultdict(dict)
    for member in parent.members:
        if member.text is not None and (found := _PLURAL_KEY.fullmatch(member.key)):
            stems[found[1]][found[2]] = member
    in_plurals = set()
    for stem, forms in stems.items():
        # Keys such as `one` beside `three` are numerals.
        is_alone = bool(stem) or len(forms) == len(parent.members)
        if {"one", "other"} <= forms.keys() and is_alone:
            in_plurals |= {form.start for form in forms.values()}
            yield _plurals(text, stem, forms, languages)
    for member in parent.members:
        if _is_note(member) or member.start in in_plurals:
            continue
        if member.text is None:
            yield from _units(text, member, languages)
        elif (passage := _passage(member)).has_words:
            yield Unit(member.start, [Message(passage.text)], partial(_fill, member, passage))


def _passage(value: _Value) -> Passage:
    parts = enumerate(_REFERENCE.split(value.text or ""))
    return Passage([Code(part) if place % 2 else part for place, part in parts])


def _fill(value: _Value, passage: Passage, translations: list[str], _: object) -> list[Edit]:
    written = passage.write(translations[0], str)
    return [Edit(value.start, value.end, _quoted(written))] if written != value.text else []


def _plurals(text: str, stem: str, forms: dict[str, _Value], languages: Languages) -> Unit:
    """The target's forms take the first form's place, and the other forms go."""
    passages = {category: _passage(form) for category, form in forms.items()}
    texts = {category: passage.text for category, passage in passages.items()}
    wanted = target_categories(texts, languages, ordinal=stem.endswith("_ordinal_"))
    if "zero" in forms and "zero" not in wanted:  # i18next uses it for 0 in every language
        wanted = {"zero": ("zero", None), **wanted}
    first, *others = forms.values()

    def fill(translations: list[str], _: object) -> list[Edit]:
        members = [
            f"{_quoted(stem + category)}: {_quoted(passages[source].write(translation, str))}"
            for (category, (source, _)), translation in zip(
                wanted.items(), translations, strict=True
            )
        ]
        between = f",{space_before(text, others[0].key_start)}"
        removals = [Edit(text.rindex(",", 0, each.key_start), each.end, "") for each in others]
        return [Edit(first.key_start, first.end, between.join(members)), *removals]

    messages = [Message(texts[source], count=count) for source, count in wanted.values()]
    return Unit(first.start, messages, fill)


def _quoted(text: str) -> str:
    return json.dumps(text, ensure_ascii=False)
