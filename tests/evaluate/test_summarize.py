import re
import statistics

import pytest
from sacrebleu.metrics import BLEU
from sacrebleu.significance import PairedTest

from preorder.evaluate.tables import read_table
from tests.evaluate import experiment
from tests.evaluate.experiment import crossing_counts, garble, summarized

REFERENCES = experiment.sentences(80, 1)
OUTPUTS = {  # system, distortion, stack: the translation of each tuning run
    ("baseline", 10, 1000): [garble(REFERENCES, 0.12, 1)],
    ("baseline", 10, 50): [garble(REFERENCES, 0.12, 1)],
    ("baseline", 3, 50): [garble(REFERENCES, 0.13, 2)],
    ("null", 3, 50): [garble(REFERENCES, 0.11, 3)],
    ("neural", 3, 50): [garble(REFERENCES, 0.03, seed) for seed in (4, 5, 6)],
}
CROSSINGS = [
    crossing_counts("NA", "neural", 100),
    crossing_counts("NA", "none", 400),
    crossing_counts("NA", "neural", 50, "gold", 0.25),
]


@pytest.fixture(scope="module")
def scores(tmp_path_factory):
    root = tmp_path_factory.mktemp("work")
    test = experiment.make_set(root / "set", REFERENCES)
    folders = []
    for (system, distortion, stack), runs in OUTPUTS.items():
        cell = {"pair": "NA", "system": system, "test": "007", "distortion": distortion}
        for run, lines in enumerate(runs):
            translation = experiment.make_translation(root, lines, 19 if stack == 1000 else 3)
            folders.append(experiment.make_trial(translation, test, stack=stack, run=run, **cell))
    return folders


@pytest.fixture(scope="module")
def results(scores, tmp_path_factory):
    return summarized(tmp_path_factory.mktemp("results"), scores, CROSSINGS)


@pytest.fixture(scope="module")
def bleu(results):
    table = read_table(results / "scores.tsv").query("metric == 'bleu'")
    return table.set_index(["system", "distortion", "stack"])


def test_columns_and_names_stay_as_given(results):
    table = read_table(results / "scores.tsv")
    assert " ".join(table.columns).startswith("pair system test distortion stack metric mean std ")
    assert (set(table["pair"]), set(table["test"])) == ({"NA"}, {"007"})
    assert list(table["system"].unique()) == ["baseline", "neural", "null"]


def test_mean_and_deviation_are_over_tuning_runs(bleu):
    values = [BLEU().corpus_score(x, [REFERENCES]).score for x in OUTPUTS["neural", 3, 50]]
    expected = [statistics.mean(values), statistics.stdev(values), 3, 1.0]
    found = bleu.loc[("neural", 3, 50), ["mean", "std", "runs", "crossings"]]
    assert found.tolist() == pytest.approx(expected, abs=1e-4)
    assert bleu.loc[("baseline", 3, 50), ["std", "crossings"]].tolist() == [0, 4]


@pytest.mark.parametrize(
    ("column", "against"),
    [("p_value", ("baseline", 10, 1000)), ("p_value_same_limit", ("baseline", 3, 50))],
)
def test_p_values_equal_sacrebleus(bleu, column, against):
    systems = [("baseline", OUTPUTS[against][0]), ("other", OUTPUTS["null", 3, 50][0])]
    _, results = PairedTest(systems, {"BLEU": BLEU()}, [REFERENCES], test_type="bs")()
    expected = results["BLEU"][1].p_value
    assert 0.002 < expected < 0.99  # not at the floor, where any test would agree
    assert bleu.loc[("null", 3, 50), column] == pytest.approx(expected, abs=1e-4)


def test_equal_outputs_do_not_differ_significantly(bleu):
    assert bleu.loc[("baseline", 10, 50), "p_value"] == 1


def test_the_order_of_inputs_leaves_no_trace(scores, results, tmp_path):
    summarized(tmp_path, scores[::-1], CROSSINGS[::-1])
    for name in ("scores.tsv", "speed.tsv", "crossings.tsv", "comparison.txt"):
        assert (tmp_path / name).read_bytes() == (results / name).read_bytes()


def test_speed_is_by_total_cpu_time(results):
    neural = read_table(results / "speed.tsv").set_index("system").loc["neural"]
    columns = ["words_per_second", "speed_ratio", "parsing", "decoding"]
    assert neural[columns].tolist() == [250, 5, 0.125, 0.75]


def test_crossing_scores(results):
    assert (results / "crossings.tsv").read_text().splitlines()[1:] == [
        "NA\tneural\tgold\t100\t0.5000\t\t0.9000\t0.2500",
        "NA\tnone\theld-out\t100\t4.0000\t1.0000\t0.2000\t",
        "NA\tneural\theld-out\t100\t1.0000\t0.2500\t0.8000\t",
    ]


def test_the_comparison_marks_significant_differences(results):
    lines = (results / "comparison.txt").read_text(encoding="utf-8").splitlines()
    assert [line.split()[0] for line in lines if "*" in line] == ["baseline", "neural", "*"]
    assert lines[-1].startswith("Tuning alone can move a gain by up to 0.7 BLEU")
    assert [line.split()[:3] for line in lines if " reference  " in line] == [
        ["baseline", "10", "1000"]
    ]


def test_a_system_alone_is_compared_with_nothing(scores, tmp_path):
    table = read_table(summarized(tmp_path, scores[-1:]) / "scores.tsv")
    assert table[["p_value", "crossings"]].isna().all(axis=None)
    assert "neural" in (tmp_path / "comparison.txt").read_text(encoding="utf-8")


def test_another_tools_output_has_a_gain_and_a_p_value_but_no_search_or_speed(scores, tmp_path):
    test = experiment.make_set(tmp_path / "set", REFERENCES)
    translation = experiment.make_translation(tmp_path, REFERENCES, decoding=None)
    cell = {"pair": "NA", "system": "nmt", "test": "007", "distortion": None, "stack": None}
    summarized(tmp_path, [*scores, experiment.make_trial(translation, test, **cell)])
    lines = (tmp_path / "scores.tsv").read_text().splitlines()
    assert any(x.startswith("NA\tnmt\t007\t\t\tbleu\t100.0000\t0.0000\t1\t0.0010") for x in lines)
    assert any(x.startswith("NA\tneural\t007\t3\t50\tbleu") for x in lines)
    assert "nmt" not in (tmp_path / "speed.tsv").read_text()
    assert re.search(r"\nnmt +100.00 +\+\d+.\d+\*\n", (tmp_path / "comparison.txt").read_text())
