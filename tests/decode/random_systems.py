"""Small random tables and language models, and a way to decode with them."""

import itertools

import numpy as np

from preorder.core.graphs import Graphs, chains
from preorder.core.text import Text
from preorder.lm.estimate import estimate
from preorder.lm.settings import LanguageModelSettings
from preorder.phrases.moses_reader import read_moses_tables

SOURCE, TARGET = list("abcd"), list("uvwxyz")


def random_system(random, folder, reordering):
    phrases, table, orientations = {}, [], []
    for length in (1, 2, 3):
        for source in itertools.product(SOURCE, repeat=length):
            if random.random() > 0.8 / length:
                continue
            targets = {tuple(random.choice(TARGET, random.integers(1, 4))) for _ in range(2)}
            for target in sorted(targets):
                scores, moves = random.uniform(0.05, 1, 4), random.uniform(0.05, 1, 8)
                written = moves
                if reordering == "wbe-msd":
                    written, moves = moves[[0, 1, 2, 4, 5, 6]], moves[[0, 1, 2, 2, 4, 5, 6, 6]]
                logs = np.log(moves) * (reordering != "none")
                phrases.setdefault(source, []).append((target, np.log(scores), logs))
                pair = f"{' '.join(source)} ||| {' '.join(target)} ||| "
                table.append(pair + " ".join(map(str, scores)))
                orientations.append(pair + " ".join(map(str, written)))
    (folder / "table").write_text("\n".join(table))
    (folder / "moves").write_text("\n".join(orientations))
    moves = None if reordering == "none" else folder / "moves"
    lm = random_lm(random)
    return phrases, read_moses_tables(folder / "table", moves, reordering), lm


def random_lm(random):
    corpus = [list(random.choice(TARGET, random.integers(2, 8))) for _ in range(60)]
    order = int(random.integers(2, 5))
    return estimate(Text.from_tokens(corpus), LanguageModelSettings(order=order))


def random_weights(random, model):
    weights = random.uniform(-0.3, 1, model.features.width)
    return model.features.named(weights) | {"copied": [0.02]}


def translate(decoder, words, graphs=None, nbest=1):
    """(words, feature values) of each translation."""
    text = Text.from_tokens([words])
    graphs = Graphs(chains(text.sentences.positions())) if graphs is None else graphs
    (found,) = decoder.decode(text, graphs, lambda _, derivations: derivations, nbest)
    vocabulary = decoder.model.vocabulary.words
    return [
        (tuple(vocabulary[w] if w >= 0 else words[s] for w, s, _ in row[:length].tolist()), values)
        for row, length, values in zip(found.targets, found.lengths, found.features, strict=True)
    ]
