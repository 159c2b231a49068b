from collections import Counter, defaultdict

import numpy as np
import pytest

from preorder.core import storage
from preorder.core.errors import PreorderError
from preorder.core.links import links_from_rows, save_links
from preorder.core.ragged import Ragged
from preorder.core.text import Text
from preorder.messages.masks import VALUE
from preorder.phrases import lookup
from preorder.phrases.scoring import RANKING_WEIGHTS
from preorder.phrases.settings import PhraseSettings
from preorder.phrases.spelling import as_table, load_phrases
from preorder.phrases.table import PhraseTable
from preorder.stages import extract
from tests import kernels
from tests.phrases.reference import EXACT, build, entries_of, random_corpus, slow_table


def assert_same(found, expected):
    assert found.keys() == expected.keys()
    assert [found[pair].links for pair in expected] == [entry.links for entry in expected.values()]
    numbers = [
        [table[pair].scores + table[pair].orientations for pair in expected]
        for table in (found, expected)
    ]
    np.testing.assert_allclose(*numbers, rtol=1e-5)


def by_source(entries):
    groups = defaultdict(list)
    for (source, target), entry in entries.items():
        groups[source].append((target, entry))
    return groups


def repeated_words(counts):
    return [([s], [t], {(0, 0)}) for (s, t), count in counts.items() for _ in range(count)]


@pytest.mark.parametrize("reordering", ["hier-mslr", "wbe-msd", "none"])
@pytest.mark.parametrize(("seed", "max_length"), list(enumerate([7, 8, 1, 3, 7, 4])))
def test_equals_the_slow_extractor(seed, max_length, reordering):
    corpus = random_corpus(seed)
    table = build(corpus, max_length=max_length, reordering=reordering)
    expected = slow_table(corpus, max_length, reordering)
    assert_same(entries_of(table), expected)
    assert table.max_source_length == max(len(source) for source, _ in expected)
    assert table.max_target_length == max(len(target) for _, target in expected)
    assert table.max_options == max(map(len, by_source(expected).values()))


def test_one_link_in_the_longest_sentences_gives_every_span_around_it():
    words = [str(i) for i in range(250)]
    assert len(build([(words, words, {(200, 130)})])) == 28 * 28
    assert len(build([(words[:13], words[:13], {(6, 6)})])) == 28 * 28


def test_accessors_agree_with_the_table():
    table = build(random_corpus(0))
    arrays = table.arrays
    assert kernels.child(arrays, lookup.ROOT_NODE, -1) == -1
    assert kernels.child(arrays, lookup.ROOT_NODE, len(table.source_vocabulary)) == -1
    assert all(kernels.child(arrays, node, -1) == -1 for node in range(len(arrays.nodes) - 1))


@pytest.mark.parametrize(("threads", "words", "sentences"), [(1, 1, 1), (2, 40, 7), (5, 300, 50)])
def test_threads_and_blocks_change_no_byte(monkeypatch, threads, words, sentences):
    corpus = [*random_corpus(3), (["new", "york"], ["ny", "city"], {(0, 0), (1, 0), (1, 1)})]
    settings = {"smoothing": "kneser-ney", "max_options": 4, "lexicon_options": 2}
    whole = build(corpus, **settings)
    monkeypatch.setattr("preorder.phrases.suffixes.PLACES_AT_ONCE", words)
    monkeypatch.setattr("preorder.phrases.counting._PLACES_AT_ONCE", words)
    monkeypatch.setattr("preorder.phrases.aligned.SENTENCES_AT_ONCE", sentences)
    for part, expected in zip(build(corpus, threads, **settings).arrays, whole.arrays, strict=True):
        assert part.tobytes() == expected.tobytes()


def test_kneser_ney_follows_its_formula():
    counts = {"ax": 3, "ay": 1, "bx": 2, "bz": 1, "cx": 1}
    entries = entries_of(build(repeated_words(counts), smoothing="kneser-ney"))
    discount = 3 / (3 + 2 * 1)
    inverse, _, direct, _ = entries[("a",), ("x",)].scores
    assert direct == pytest.approx((3 - discount) / 4 + discount * 2 / 4 * 3 / 5)
    assert inverse == pytest.approx((3 - discount) / 6 + discount * 3 / 6 * 2 / 5)


def test_good_turing_discounts_only_rare_pairs():
    counts = {("a", f"x{i}"): 1 for i in range(10)} | {"by": 2, "cz": 9}
    entries = entries_of(build(repeated_words(counts), smoothing="good-turing"))
    assert entries[("a",), ("x0",)].scores[2] == pytest.approx(2 * 1.1 / 10.1 / 10)
    assert entries[("c",), ("z",)].scores[2] == 1


@pytest.mark.parametrize("smoothing", ["good-turing", "kneser-ney"])
@pytest.mark.parametrize("corpus", [random_corpus(1), repeated_words({"ax": 200})])
def test_smoothed_probabilities_sum_to_at_most_one(smoothing, corpus):
    sums = Counter()
    for (source, target), entry in entries_of(build(corpus, smoothing=smoothing)).items():
        sums["target", target] += entry.scores[0]
        sums["source", source] += entry.scores[2]
    assert all(0 < total < 1 + 1e-6 for total in sums.values())


def test_pruning_keeps_the_best_options_unchanged():
    corpus = random_corpus(2)
    full, pruned = (by_source(entries_of(build(corpus, max_options=n))) for n in (None, 3))
    assert pruned == {source: options[:3] for source, options in full.items()}
    for options in full.values():
        merits = np.log([entry.scores for _, entry in options]) @ RANKING_WEIGHTS
        assert (np.diff(merits) < 1e-5).all()


def test_long_singletons_can_be_dropped():
    links = {(0, 0), (1, 1)}
    corpus = [("ab", "xy", links), ("ab", "xy", links), ("ac", "xz", links)]
    sources = by_source(entries_of(build(corpus, max_singleton_length=1)))
    assert sources.keys() == {("a",), ("b",), ("c",), ("a", "b")}


def test_words_with_no_phrase_of_their_own_get_lexicon_options():
    corpus = [
        (["new", "york"], ["ny"], {(0, 0), (1, 0)}),
        (["new", "york"], ["ny", "city"], {(0, 0), (1, 0), (1, 1)}),
        (["new"], ["neu"], {(0, 0)}),
        (["of", VALUE], [VALUE], {(0, 0), (1, 0)}),
    ]
    without, one, two = (entries_of(build(corpus, lexicon_options=n)) for n in range(3))
    assert one.keys() - without.keys() == {(("york",), ("ny",))}
    assert two.keys() - one.keys() == {(("york",), ("city",))}
    assert two[("york",), ("ny",)].scores == pytest.approx([1 / 2, 1 / 2, 2 / 3, 2 / 3])
    assert two[("york",), ("ny",)].orientations == pytest.approx([1 / 4] * 8)


def test_a_table_may_be_empty(tmp_path):
    build([([VALUE], ["x"], {(0, 0)})], lexicon_options=3).save(tmp_path / "table")
    assert entries_of(PhraseTable.load(tmp_path / "table")) == {}


def run_stage(folder, sources, targets, links, orders=None):
    Text.from_tokens(sources).save(folder / "source")
    Text.from_tokens(targets).save(folder / "target")
    save_links(folder / "links", links_from_rows(links))
    if orders:
        storage.save(folder / "order", "word order", Ragged.from_rows(orders).to_arrays("orders"))
    inputs = (folder / name for name in ("source", "target", "links"))
    output, order = folder / "new" / "table", orders and folder / "order"
    extract.run(*inputs, output=output, order=order, settings=PhraseSettings(**EXACT))
    assert list(output.parent.iterdir()) == [output]
    return as_table(load_phrases(output))


def test_the_stage_applies_a_word_order_first(tmp_path, monkeypatch):
    monkeypatch.setattr("preorder.phrases.aligned.SENTENCES_AT_ONCE", 7)
    corpus, rng = random_corpus(4), np.random.default_rng(0)
    orders = [rng.permutation(len(source)).tolist() for source, _, _ in corpus]
    moved = [
        ([source[i] for i in order], target, {(order.index(s), t) for s, t in links})
        for (source, target, links), order in zip(corpus, orders, strict=True)
    ]
    table = run_stage(tmp_path, *zip(*corpus, strict=True), orders)
    assert_same(entries_of(table), slow_table(moved, 7, "hier-mslr"))


@pytest.mark.parametrize(
    ("targets", "links", "orders", "message"),
    [
        (["x"], [[], []], None, "2 source sentences, 1 target sentences and 2 rows"),
        (["x", "y"], [[(0, 0)], [(0, 1)]], None, "sentence pair 2 lies outside"),
        (["x", "y"], [[(2, 0)], []], [[1, 0], [0]], "sentence pair 1 lies outside"),
        (["x", "y"], [[(0, 0)], []], [[0], [1, 0]], "orders were not made for"),
        (["x", "y"], [[], []], None, "no words are aligned"),
    ],
)
def test_inputs_that_do_not_match_are_refused(tmp_path, targets, links, orders, message):
    with pytest.raises(PreorderError, match=f"{tmp_path / 'links'}.*{message}"):
        run_stage(tmp_path, ["ab", "c"], targets, links, orders)
    assert not (tmp_path / "new" / "table").exists()
