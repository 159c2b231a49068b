from collections import Counter

import numpy as np
import pytest

from preorder.core.links import links_from_rows
from preorder.core.text import Text
from preorder.core.trees import Trees
from preorder.corpus.processor import TextProcessor
from preorder.decode.decoder import Decoder
from preorder.decode.log_linear import LogLinearModel
from preorder.decode.settings import SearchSettings
from preorder.decode.streams import TupleNgrams
from preorder.lm.estimate import estimate
from preorder.lm.settings import LanguageModelSettings
from preorder.lm.tuple_model import TupleModel
from preorder.model.batch import Batch
from preorder.model.decoder_input import DecoderInput
from preorder.model.grapher import Grapher
from preorder.model.reorderer import Reorderer
from preorder.model.translator import Translator
from preorder.phrases.settings import PhraseSettings
from preorder.reorder.graphs.pattern_extraction import extract_patterns
from preorder.reorder.graphs.patterns import Pattern, Patterns
from preorder.reorder.graphs.tags import commonest_tags, unfolded_orders
from preorder.reorder.interface import Source
from preorder.reorder.settings import GraphSettings, PatternSettings
from preorder.stages.train_tuples import as_tuples
from tests.graph_paths import order_of, paths
from tests.phrases.reference import build_index


def text(*lines):
    return Text.from_tokens(map(str.split, lines))


def flat_trees(tags, fine_tags):
    return Trees(tags.sentences.positions(), tags, fine_tags, tags)


def slow_order(length, links):
    first = {i: min(j for source, j in links if source == i) for i, _ in links}

    def key(word):
        before = [first[i] for i in sorted(first) if i <= word]
        after = [first[i] for i in sorted(first) if i >= word]
        return min(before[-1:] + after[:1]) if before else -1

    return sorted(range(length), key=key), first


def slow_patterns(tagged, rows, settings):
    reordered, occurrences = Counter(), Counter()
    for tags, links in zip(tagged, rows, strict=True):
        order, first = slow_order(len(tags), links)
        spans = [(i, j) for j in range(len(tags)) for i in range(j)]
        inverted = [(i, j) for i, j in spans if order.index(i) > order.index(j)]
        for i, j in spans:
            occurrences[*tags[i : j + 1]] += 1
            if j - i >= settings.max_length or first.get(i, -1) <= first.get(j, np.inf):
                continue
            targets = [target for source, target in links if i <= source <= j]
            is_inner = sum(a <= i and j <= b for a, b in inverted) > 1
            fits = abs(max(targets) - min(targets) - (j - i)) <= settings.max_difference
            if fits and (settings.inner or not is_inner):
                within = tuple(word - i for word in order if i <= word <= j)
                reordered[tuple(tags[i : j + 1]), within] += 1
    return {
        (*pattern, count, occurrences[pattern[0]])
        for pattern, count in reordered.items()
        if count >= max(settings.min_count, settings.min_share * occurrences[pattern[0]])
    }


@pytest.mark.parametrize("inner", [True, False])
@pytest.mark.parametrize("seed", range(3))
def test_extraction_equals_a_slow_one(seed, inner):
    random = np.random.default_rng(seed)
    tags = Text.from_tokens(
        random.choice(list("NA"), n).tolist() for n in random.integers(1, 8, 400)
    )
    rows = [
        [
            (i, max(0, i + int(random.integers(-2, 3))))
            for i in random.integers(0, length, length + 1)
        ]
        for length in tags.sentences.lengths
    ]
    links = links_from_rows(rows)
    orders = [slow_order(*pair)[0] for pair in zip(tags.sentences.lengths, rows, strict=True)]
    assert unfolded_orders(tags.sentences, links).to_lists() == orders

    settings = PatternSettings(
        max_length=4, max_difference=1, min_count=2, min_share=0.02, inner=inner
    )
    found = extract_patterns(tags, tags, links, settings).rows
    expected = slow_patterns(tags, rows, settings)
    assert expected
    assert {(tuple(row[0]), tuple(row[1]), *row[2:4]) for row in found} == expected
    assert [row.reordered for row in found] == sorted((row[2] for row in expected), reverse=True)


def test_a_lexicalized_pattern_survives_where_its_tags_are_too_seldom_reordered():
    words = text(*["no va", "no es", "no da"], *(f"w{i} v{i}" for i in range(20)))
    tags = text(*["ADV VERB"] * 23)
    links = links_from_rows([[(0, 1), (1, 0)]] * 3 + [[(0, 0), (1, 1)]] * 20)
    assert extract_patterns(words, tags, links, PatternSettings()).rows == []
    patterns = extract_patterns(words, tags, links, PatternSettings(lexicalized=1))
    assert list(patterns.lines())[1:] == [' "no" VERB 1 0\t3\t1.00\tno va']
    new = text("No sabe", "ya sabe"), text("ADV VERB", "ADV VERB")
    arcs = patterns.graphs(*new, lambda spans: np.zeros(spans.row_count, bool))
    assert [sorted(map(order_of, paths(arcs.row(row)))) for row in (0, 1)] == [
        [(0, 1), (1, 0)],
        [(0, 1)],
    ]


def test_the_slides_example(tmp_path):
    units = {
        "la": "the",
        "institución europea": "european institution",
        "institución": "institution",
        "europea": "european",
        "más": "most",
        "vanguardista": "avant-garde",
    }
    source, target = text(*units), text(*units.values())
    links = links_from_rows([(0, 1), (1, 0)] if " " in unit else [(0, 0)] for unit in units)
    bigrams = LanguageModelSettings(order=2)
    table = build_index(source, target, links, PhraseSettings(), units="tuples")
    tuples = TupleModel.train(*as_tuples(source, target, links), bigrams)
    model = LogLinearModel(
        table,
        estimate(text(*["the most avant-garde european institution"] * 5), bigrams),
        [TupleNgrams("tuples", tuples, table.source_vocabulary)],
        branches=True,
    )
    rows = [
        Pattern(["NC", "AQ"], [1, 0], 5, 10, ""),
        Pattern(["NC", "AQ", "RG", "AQ"], [2, 3, 0, 1], 5, 10, ""),
    ]
    Patterns(rows, []).save(tmp_path / "patterns")
    grapher = Grapher(GraphSettings(tags="fine"), None, Patterns.load(tmp_path / "patterns"), table)
    reorderer = Reorderer(TextProcessor.verbatim())
    batch = Batch.read(reorderer.processor, ["la institución europea más vanguardista"])
    tags = text("dt0fs0 ncfs000 aq0fs0 rg aq0cs0")
    graphs = grapher.graphs(reorderer, batch, flat_trees(tags, tags))

    # NC AQ adds no path, since "institución europea" is a tuple.
    assert sorted(map(order_of, paths(graphs.arcs.values))) == [(0, 1, 2, 3, 4), (0, 3, 4, 1, 2)]
    weights = model.features.named(model.features.start)
    decoder = Decoder(model, weights, SearchSettings(distortion_limit=0))
    translator = Translator(reorderer, decoder)
    (line,), (draft,) = translator.best_of(DecoderInput(batch, graphs))
    assert line == "the most avant-garde european institution"
    uses = grapher.patterns.uses(graphs.arcs.values["detour"], np.array(draft.detours))
    assert [line.split("\t")[3:5] for line in uses] == [
        ["offered", "taken"],
        ["0", "0"],
        ["1", "1"],
    ]
    monotone = Grapher().graphs(reorderer, batch, None)
    assert translator.best_of(DecoderInput(batch, monotone))[0] == [
        "the european institution most avant-garde"
    ]


def test_a_word_gets_its_commonest_fine_tag_or_else_its_universal_one():
    words = text("Run run run run the", "the the fast")
    universal, fine = text("V V N N D", "D D A"), text("VB VB NN _ _", "_ DT _")
    classes = commonest_tags([Source(words, flat_trees(universal, fine))])
    run, the, fast, unknown = classes.of(["run", "the", "fast", "unknown"])
    assert fine.vocabulary.decode([run, the]) == ["VB", "DT"]
    assert fast == unknown >= len(fine.vocabulary)
