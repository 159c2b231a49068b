"""Translators whose work shows at a glance."""

import re
from operator import attrgetter

from preorder.corpus.languages import Languages
from preorder.documents.filling import translate_file
from preorder.messages.message import Answer

fields = attrgetter("text", "syntax", "count")


def shout(messages):
    """Words of three letters or more go into capitals, and a plural is followed by its count."""
    word = re.compile(r"(?<![%({\w])[^\W\d]{3,}")
    return [
        word.sub(lambda found: found[0].upper(), text) + ("" if count is None else f"#{count}")
        for text, _, count in map(fields, messages)
    ]


def always(text):
    return lambda messages: [text] * len(messages)


def answering(translate, rating=None):
    return lambda messages: [Answer(text, rating) for text in translate(messages)]


def filled(name, content, target="pl", translate=shout, rating=None):
    content = content.encode() if isinstance(content, str) else content
    return translate_file(name, content, answering(translate, rating), Languages("en", target))


def text_of(*arguments, **options):
    done = filled(*arguments, **options)
    assert not done.left
    return done.content.decode()


def seen(name, content, target="pl"):
    """The messages that the translator is given."""
    messages = []
    filled(name, content, target, lambda batch: messages.extend(batch) or shout(batch))
    return messages
