"""The `report` step."""

from pathlib import Path

from preorder.core.files import write_lines
from preorder.evaluate.comparison import compare
from preorder.evaluate.labels import Labelled, Trial
from preorder.evaluate.tables import read_table
from preorder.report.page import Findings, render
from preorder.report.paper import write_paper_tables


def run(
    *,
    scores: Path,
    output: Path,
    tables: Path,
    trials: list[Trial] | None = None,
    sets: list[Labelled] | None = None,
    tunings: list[Labelled] | None = None,
    cleaning: list[Labelled] | None = None,
    rules: list[Labelled] | None = None,
    logs: list[Labelled] | None = None,
) -> None:
    """Write the results as one web page, and as tables for a paper.

    Parameters
    ----------
    scores
        scores.tsv from `summarize`, with speed.tsv and crossings.tsv beside it.
    output
        The HTML file to write.
    tables
        The folder to write LaTeX and Markdown tables in.
    trials
        The translations, for the sentence browser.
    sets
        Their test sets.
    tunings
        JSON files from `tune`, each under its system's name.
    cleaning
        Each pair's cleaning.tsv, from `prepare`.
    rules
        Files of learned rules, each under its system's name.
    logs
        The jobs' logs, each under its stage's name, for time and memory.
    """
    all_scores, crossings = read_table(scores), read_table(scores.with_name("crossings.tsv"))
    comparison = compare(all_scores, read_table(scores.with_name("speed.tsv")))
    findings = Findings(
        scores=all_scores,
        comparison=comparison,
        crossings=crossings,
        trials=trials or [],
        sets=sets or [],
        tunings=tunings or [],
        cleaning=cleaning or [],
        rules=rules or [],
        logs=logs or [],
    )
    write_lines(output, [render(findings)])
    write_paper_tables(tables, comparison, crossings)
