"""A slow decoder that tries every derivation, written from the definitions of the scores."""

import numpy as np

from tests.kernels import advance

MONOTONE, SWAP, LEFT, RIGHT = range(4)


def orientation(before, span):
    if span[0] == before[1]:
        return MONOTONE
    if span[1] == before[0]:
        return SWAP
    return RIGHT if span[0] > before[0] else LEFT


def is_legal(spans, limit):
    covered, end = set(), 0
    for start, stop in spans:
        gap = min(set(range(len(covered) + 1)) - covered)
        if covered & set(range(start, stop)) or abs(start - end) > limit:
            return False
        if start != gap and stop - gap > limit:
            return False
        covered, end = covered | set(range(start, stop)), stop
    return True


def derivations(words, phrases, limit, steps=()):
    """Yield lists of (span, entry), an entry being (target, scores, orientation scores)."""
    if sum(stop - start for (start, stop), _ in steps) == len(words):
        yield steps
        return
    for start in range(len(words)):
        for stop in range(start + 1, len(words) + 1):
            entries = phrases.get(tuple(words[start:stop]), [])
            if not entries and stop == start + 1:
                entries = [((words[start],), None, np.zeros(8))]
            if entries and is_legal([*(span for span, _ in steps), (start, stop)], limit):
                for entry in entries:
                    yield from derivations(words, phrases, limit, (*steps, ((start, stop), entry)))


def log_probability(lm, tokens):
    total, state = 0.0, lm.automaton.start
    for token in [*lm.encode(tokens), lm.automaton.end_word]:
        step, state = advance(lm.automaton, int(state), int(token))
        total += step
    return total


def score(steps, lm, hierarchical):
    """The target words and the named feature values of a derivation."""
    widths = {"translation": 4, "reordering": 8, "distortion": 1, "copied": 1}
    values = {name: np.zeros(width) for name, width in widths.items()}
    output, covered, blocks, last, last_scores = [], set(), [], (0, 0), np.zeros(8)
    for span, (target, translation, orientations) in steps:
        output += target
        if translation is None:
            values["copied"] -= 100
        else:
            values["translation"] += translation
        values["distortion"] -= abs(span[0] - last[1])

        backward = forward = orientation(last, span)
        if hierarchical:
            backward = orientation(blocks[-1] if blocks else (0, 0), span)
            if forward == RIGHT and last[1] not in covered:
                forward = MONOTONE
            if forward == LEFT and last[0] - 1 not in covered:
                forward = SWAP
            block = span
            while blocks and orientation(blocks[-1], block) in (MONOTONE, SWAP):
                top = blocks.pop()
                block = min(top[0], block[0]), max(top[1], block[1])
            blocks.append(block)
        values["reordering"][backward] += orientations[backward]
        values["reordering"][4 + forward] += last_scores[4 + forward]
        covered, last, last_scores = covered | set(range(*span)), span, orientations

    values["language_model"] = [log_probability(lm, output)]
    values["word_penalty"], values["phrase_penalty"] = [-len(output)], [len(steps)]
    return tuple(output), values
