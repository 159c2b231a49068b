import itertools

import numpy as np
import pytest

from preorder.core.errors import PreorderError
from preorder.core.graphs import Graphs, chains
from preorder.core.ragged import Ragged
from preorder.core.text import Text
from preorder.decode import features
from preorder.decode.decoder import Decoder
from preorder.decode.models import Models
from preorder.decode.settings import SearchSettings
from preorder.lm.estimate import estimate
from preorder.lm.settings import LanguageModelSettings
from preorder.phrases.moses_reader import read_moses_tables
from tests.decode import brute_force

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
    corpus = [list(random.choice(TARGET, random.integers(2, 8))) for _ in range(60)]
    lm = estimate(Text.from_tokens(corpus), LanguageModelSettings(order=int(random.integers(2, 5))))
    weights = random.uniform(-0.3, 1, features.FEATURE_COUNT)
    weights[features.COPIED] = 0.02
    return phrases, read_moses_tables(folder / "table", moves, reordering), lm, weights


def translate(decoder, words, graphs=None, nbest=1):
    """(words, feature values) of each translation."""
    text = Text.from_tokens([words])
    graphs = Graphs(chains(text.sentences.positions())) if graphs is None else graphs
    (found,) = decoder.decode(text, graphs, lambda _, derivations: derivations, nbest)
    vocabulary = decoder.models.table.target_vocabulary.words
    return [
        (tuple(vocabulary[w] if w >= 0 else words[s] for w, s, _ in row[:length].tolist()), values)
        for row, length, values in zip(found.targets, found.lengths, found.features, strict=True)
    ]


@pytest.mark.parametrize("reordering", ["hier-mslr", "wbe-msd", "none"])
@pytest.mark.parametrize("seed", range(12))
def test_nbest_equals_brute_force(tmp_path, seed, reordering):
    random = np.random.default_rng(seed)
    phrases, table, lm, weights = random_system(random, tmp_path, reordering)
    words, limit = [*random.choice(SOURCE, 4), "unknown"], seed % 6
    random.shuffle(words)
    best = {}
    for steps in brute_force.derivations(words, phrases, limit):
        output, values = brute_force.score(steps, lm, reordering == "hier-mslr")
        best[output] = max(best.get(output, -np.inf), values @ weights)

    settings = SearchSettings(distortion_limit=limit, stack_size=10_000, table_limit=0)
    decoder = Decoder(Models(table, lm), features.to_named(weights), settings)
    found = translate(decoder, words, nbest=10)

    totals = [values @ weights for _, values in found]
    assert totals == pytest.approx(sorted(best.values(), reverse=True)[:10], abs=1e-3)
    assert totals == pytest.approx([best[output] for output, _ in found], abs=1e-3)
    assert translate(decoder, words)[0][0] == found[0][0]


@pytest.mark.parametrize("stack_size", [1, 3, 50])
def test_pruned_search_is_legal_and_ignores_threads_and_neighbours(tmp_path, stack_size):
    random = np.random.default_rng(stack_size)
    _, table, lm, weights = random_system(random, tmp_path, "hier-mslr")
    text = Text.from_tokens(list(random.choice(SOURCE, n)) for n in random.integers(1, 90, 40))
    settings = SearchSettings(distortion_limit=6, stack_size=stack_size)
    decoder = Decoder(Models(table, lm), features.to_named(weights), settings)

    def phrases_used(_, derivations):
        groups = itertools.groupby(derivations.sources[0].tolist(), key=lambda word: word[1])
        spans = [[position for position, *_ in group] for _, group in groups]
        return [(span[0], span[-1] + 1) for span in spans]

    graphs = Graphs(chains(text.sentences.positions()))
    together = list(decoder.decode(text, graphs, phrases_used, threads=4))
    for row, spans in enumerate(together):
        assert brute_force.is_legal(spans, 6)
        assert sum(stop - start for start, stop in spans) == text.sentences.lengths[row]
        alone = range(row, row + 1)
        assert list(decoder.decode(text.take(alone), graphs.take(alone), phrases_used)) == [spans]


def test_graphs_of_other_sentences_are_refused(tmp_path):
    _, table, lm, weights = random_system(np.random.default_rng(0), tmp_path, "none")
    decoder = Decoder(Models(table, lm), features.to_named(weights), SearchSettings())
    with pytest.raises(PreorderError, match="other sentences"):
        translate(decoder, ["a", "b"], Graphs(chains(Ragged.from_rows([[0, 1, 2]]))))
