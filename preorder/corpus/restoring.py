"""Putting a sentence's placeholders into its translation, whatever the decoder made of them."""

import re
from collections.abc import Sequence

from preorder.corpus.casing import SENTENCE_ENDS
from preorder.corpus.placeholders import CLOSING_TAG, MASKS, OPENING_TAG, is_positional
from preorder.corpus.sentence import OutputWord, Sentence

_TAG_NAME = re.compile(r"[\w:.-]+")


def restore_placeholders(sentence: Sentence, output: Sequence[OutputWord]) -> list[OutputWord]:
    """Replace masks by copies, so that each placeholder is copied once, in a valid order."""
    restored, missing = _fill_masks(sentence, output)
    for source in missing:
        restored.insert(_place_for(source, restored), OutputWord(None, source))
    placeholders = sentence.placeholders
    if len(placeholders) > 1:
        positional = {source for source, typed in placeholders.items() if is_positional(typed)}
        tags = {s for s in placeholders if sentence.words[s] in (OPENING_TAG, CLOSING_TAG)}
        _put_in_source_order(restored, positional | tags if positional & tags else positional)
        order = [source for word, source in restored if word is None and source in tags]
        if _tag_pairs(sentence, order) != _tag_pairs(sentence, sorted(tags)):
            _put_in_source_order(restored, tags)
    return _without_stray_syntax(sentence, restored)


def _fill_masks(
    sentence: Sentence, output: Sequence[OutputWord]
) -> tuple[list[OutputWord], list[int]]:
    """Fill by link, then in order, and drop other masks. Also returns the placeholders left."""
    unused = {source: sentence.words[source] for source in sentence.placeholders}
    filled: list[OutputWord | None] = list(output)
    waiting = []
    for place, (word, source) in enumerate(output):
        if word in MASKS or (word is None and source in sentence.placeholders):
            filled[place] = None
            if source in unused and word in (None, unused[source]):
                del unused[source]
                filled[place] = OutputWord(None, source)
            else:
                waiting.append(place)
    for place in waiting:
        source = next((s for s, mask in unused.items() if mask == output[place].word), None)
        if source is not None:
            del unused[source]
            filled[place] = OutputWord(None, source)
    return [word for word in filled if word], list(unused)


def _place_for(source: int, output: list[OutputWord]) -> int:
    """After the translation of the nearest earlier token; with no links, before any final stop."""
    links = [(linked, place) for place, (_, linked) in enumerate(output) if linked is not None]
    if earlier := [link for link in links if link[0] < source]:
        return max(earlier)[1] + 1
    if links or source == 0:
        return 0
    return len(output) - bool(output and output[-1].word in SENTENCE_ENDS)


def _put_in_source_order(output: list[OutputWord], sources: set[int]) -> None:
    places = [p for p, (word, source) in enumerate(output) if word is None and source in sources]
    for place, source in zip(places, sorted(sources), strict=True):
        output[place] = OutputWord(None, source)


def _tag_pairs(sentence: Sentence, order: Sequence[int]) -> set[tuple[int, int]]:
    """The opening and closing tags that pair up when read in this order."""
    pairs = set()
    opened: list[tuple[str, int]] = []
    for source in order:
        name = _TAG_NAME.findall(sentence.tokens[source])[0].lower()
        if sentence.words[source] == OPENING_TAG:
            opened.append((name, source))
        elif any(name == other for other, _ in opened):
            while (innermost := opened.pop())[0] != name:  # such as <br>, which is never closed
                pass
            pairs.add((innermost[1], source))
    return pairs


def _without_stray_syntax(sentence: Sentence, output: list[OutputWord]) -> list[OutputWord]:
    """Drop words with `%`, braces or angle brackets, if only placeholders had those."""
    inside = "".join(sentence.placeholders.values())
    for symbol in "%{}<>":
        if symbol in inside and not any(symbol in word for word in sentence.words):
            output = [item for item in output if item.word is None or symbol not in item.word]
    return output
