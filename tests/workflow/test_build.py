import csv
import re
import shutil

import pytest
import sacrebleu

from tests import toy_project
from tests.commands import preorder, snakemake
from tests.workflow.planning import dry_run


def scores(project):
    with (project / "results/scores.tsv").open() as table:
        return list(csv.DictReader(table, delimiter="\t"))


def test_preordering_beats_the_baseline_and_the_run_says_so(built):
    bleu = {row["system"]: row for row in scores(built) if row["metric"] == "bleu"}
    assert float(bleu["neural"]["mean"]) > max(90, float(bleu["baseline"]["mean"]) + 10)
    assert float(bleu["neural"]["crossings"]) < float(bleu["baseline"]["crossings"]) / 4
    assert f"{float(bleu['neural']['mean']):.2f}" in (built / "printed.txt").read_text()


def test_scores_are_sacrebleus_on_the_untouched_references(built):
    row = next(
        row for row in scores(built) if (row["system"], row["metric"]) == ("baseline", "bleu")
    )
    assert list(row)[:8] == [
        "pair",
        "system",
        "test",
        "distortion",
        "stack",
        "metric",
        "mean",
        "std",
    ]
    (output,) = built.glob("results/en-xx/baseline/translations/test/*/translation.txt")
    references = (built / "data/test.xx").read_text().splitlines()
    expected = sacrebleu.corpus_bleu(output.read_text().splitlines(), [references]).score
    assert float(row["mean"]) == pytest.approx(expected, abs=0.006)


def test_preordered_corpus_is_a_target_of_its_own(project):
    snakemake(project, "--cores", 2, "results/en-xx/neural/corpus")
    folder = project / "results/en-xx/neural/corpus"
    files = (
        (folder / f"{name}.txt").read_text().splitlines() for name in ("source", "target", "links")
    )
    verbs_linked = 0
    for source, target, links in zip(*files, strict=True):
        for i, j in (map(int, link.split("-")) for link in links.split()):
            if (word := source.split()[i]) in toy_project.VERBS:
                verbs_linked += target.split()[j] == toy_project.foreign(word)
    assert verbs_linked > 650  # of 700 sentences


def test_a_build_prints_a_line_for_each_step_with_what_runs_and_the_time_left(built):
    lines = (built / "printed.txt").read_text().splitlines()
    steps = len(list(built.glob("work/logs/*/*.log")))
    assert steps < len(lines) < steps + 15
    assert any(re.search(r"\] align .* about \d+ (s|min) left \| running \w+", x) for x in lines)
    assert f"[{steps}/{steps}] " in "\n".join(lines)


def test_snakemakes_own_flags_bring_back_its_account(project):
    (project / "results/report.html").unlink()
    done = snakemake(project, "--cores", 1, "--printshellcmds", "results/report.html")
    assert "rule report:" in done.stderr
    assert " -m preorder report " in done.stderr


def test_a_rule_of_the_users_own_waits_for_a_result_and_reruns_when_edited(project):
    shutil.rmtree(project / "results/en-xx/neural/model")
    with (project / "Snakefile").open("a") as snakefile:
        snakefile.write(
            '\nrule mine:\n    input: build.result("results/en-xx/neural/model")\n'
            '    output: "listed"\n    shell: "ls results/en-xx/neural/model > {output}"\n'
        )
    snakemake(project, "--cores", 1, "listed")
    assert "preorder.json" in (project / "listed").read_text()

    snakefile = project / "Snakefile"
    snakefile.write_text(snakefile.read_text().replace('"ls ', '"ls -l '))
    assert dry_run(project, None, "listed") == {"mine": 1}


def test_shortcuts_lead_to_the_current_outputs(built):
    (tokens,) = built.glob("work/texts/en-*/tokens")
    assert len(preorder("show", tokens).stdout.splitlines()) == 700
    reference = built / "work/en-xx/sets/test/reference-0.txt"
    assert reference.read_text() == (built / "data/test.xx").read_text()
    assert "swap" in preorder("show", built / "work/en-xx/neural/samples").stdout


def test_another_config_file_replaces_the_projects_own(tmp_path):
    project = toy_project.create(tmp_path)
    settings = toy_project.config()
    settings["pairs"] = {"other": settings["pairs"]["en-xx"] | {"source": "en", "target": "xx"}}
    (project / "elsewhere").mkdir()
    toy_project.write_config(project / "elsewhere", settings)
    plan = snakemake(project, "-n", "all", "--configfile", "elsewhere/config.yaml").stdout
    assert "bundle/other-neural-" in plan
    assert "bundle/en-xx" not in plan


def test_snakemakes_linter_is_content(tmp_path):
    done = snakemake(toy_project.create(tmp_path), "--lint")
    assert "good condition" in done.stdout + done.stderr
