import re

import pandas as pd
import pytest

from preorder.core.files import write_json
from preorder.evaluate.labels import Labelled
from preorder.evaluate.tables import read_table
from preorder.report.advice import with_advice
from preorder.report.costs import SHARED, stage_costs
from preorder.stages import report
from tests.evaluate import experiment


def markdown_rows(path):
    lines = path.read_text(encoding="utf-8").splitlines()
    return [[cell.strip() for cell in line[2:-2].split(" | ")] for line in lines[2:]]


def test_the_dev_set_chooses_and_speed_decides_only_among_its_best():
    setups = [("best", 30.0, 10), ("nearly best and fast", 29.9, 50), ("lucky on test", 29.0, 99)]
    table = pd.DataFrame(setups, columns=["system", "bleu", "words_per_second"]).assign(
        distortion=3
    )
    rows = table.drop(columns="bleu").assign(mean=[30, 20, 40], stack=50)
    advised = with_advice(rows, table.to_dict("records")).query("is_advised")
    assert advised["system"].tolist() == ["nearly best and fast"]


def test_costs_add_up_by_pair_and_stage(project):
    assert stage_costs(project["logs"]).to_numpy().tolist() == [
        ["en-es", "tune", 2, 80, 150, 512],
        [SHARED, "parse", 1, 40, 75, 900],
    ]


def test_paper_tables_set_the_smallest_stack_against_the_largest(project):
    scores = read_table(project["scores"]).query("pair == 'en-es' and main == 1")
    small, large = scores.query("system == 'baseline'").to_dict("records")
    quality = markdown_rows(project["tables"] / "quality.md")
    assert [row[:4] for row in quality] == [
        ["baseline", "10", "1000", "1.0x"],
        ["neural", "3", "1000", "5.0x"],
    ]
    assert quality[0][-1] == f"{large['mean']:.2f} ± {large['std']:.2f}"
    assert quality[1][-1].endswith(r"\*")
    first = markdown_rows(project["tables"] / "small-stack.md")[0]
    assert first[2:4] == ["50", "10.0x"]
    assert first[-1] == f"{small['mean']:.2f} ({small['mean'] - large['mean']:+.2f})"


def test_the_crossing_table_has_a_column_for_each_pair_and_alignment(project):
    assert markdown_rows(project["tables"] / "crossings.md") == [
        ["none", "4.00 (100%)", "", "4.00 (100%)"],
        ["neural", "1.00 (25%)", "0.50", "1.00 (25%)"],
        ["tree-oracle", "0.40 (10%)", "", "0.40 (10%)"],
    ]


def test_names_are_escaped_in_paper_tables(project):
    assert r"\<i\>\$x\_\$\| null" in (project["tables"] / "quality.md").read_text(encoding="utf-8")
    latex = (project["tables"] / "crossings.tex").read_text(encoding="utf-8")
    assert r"\$x\_\$" in latex
    assert r"(25\%)" in latex


def test_several_tuning_runs_do_not_silence_the_caution_about_tuning(project):
    assert read_table(project["scores"])["runs"].min() > 1
    page = project["output"].read_text(encoding="utf-8")
    assert "significant for these weights, but tuning alone can move a gain by up to 0.7" in page
    assert "Tuning alone can move a gain by up to 0.7 BLEU, even where its runs agree" in page


def test_the_same_inputs_give_the_same_page(project, tmp_path):
    report.run(**project | {"output": tmp_path / "again.html", "tables": tmp_path})
    assert (tmp_path / "again.html").read_bytes() == project["output"].read_bytes()


OURS = (3, {"system": "neural"})
THEIRS = (None, {"system": "nmt", "distortion": None, "stack": None})


@pytest.mark.parametrize(
    ("systems", "expected"),
    [
        ([OURS], "use <b>neural</b>"),
        ([OURS, THEIRS], "use <b>neural</b>"),
        ([THEIRS], "nmt"),
        ([], "There are no scores"),
    ],
)
def test_any_few_systems_make_a_page(tmp_path, systems, expected):
    test = experiment.make_set(tmp_path / "set", ["a b c d e"])
    outputs = {3: "a b c d x", None: "a b c d e"}
    trials = [
        experiment.make_trial(experiment.make_translation(tmp_path, [outputs[t]], t), test, **cell)
        for t, cell in systems
    ]
    (tmp_path / "cleaning.tsv").write_text("outcome\tpairs\nread\t9\n")
    trial = {"bleu": 9, "weights": {"lm": [1.0]}}
    tuning = trial | {"distortion": 10, "run": 1, "metric": "bleu", "stopped": "converged"}
    write_json(tmp_path / "tuning.json", tuning | {"trials": [trial]})
    report.run(
        tunings=[Labelled(pair="en-es", name="neural", path=tmp_path / "tuning.json")],
        scores=experiment.summarized(tmp_path / "results", trials) / "scores.tsv",
        trials=trials,
        sets=[Labelled(pair="en-es", name="test", path=test)],
        cleaning=[Labelled(pair="en-es", name="", path=tmp_path / "cleaning.tsv")],
        output=tmp_path / "a.html",
        tables=tmp_path,
    )
    page = (tmp_path / "a.html").read_text(encoding="utf-8")
    assert expected in page
    assert not re.search(r"\bnan\b|&lt;NA|\bNone\b", re.sub(r'data-sentences="[^"]*"', "", page))
    assert [row[0] for row in markdown_rows(tmp_path / "quality.md")] == [
        cell["system"] for _, cell in systems
    ]
