import math

import pytest

from tests.kernels import advance


@pytest.fixture(scope="session")
def parse_arpa():
    """Lines to {n-gram: (log probability, back-off weight)}, in base 10."""

    def parse(lines):
        entries = ([*line.split("\t"), 0] for line in lines if "\t" in line)
        return {tuple(entry[1].split(" ")): (float(entry[0]), float(entry[2])) for entry in entries}

    return parse


@pytest.fixture(scope="session")
def word_scores():
    """The base-10 score of each word of a sentence and of its end, through the automaton."""

    def score(model, words):
        automaton = model.automaton
        state, scores = automaton.start, []
        for word in [*model.encode(words).tolist(), automaton.end_word]:
            value, state = advance(automaton, state, word)
            scores.append(value / math.log(10))
        return scores

    return score
