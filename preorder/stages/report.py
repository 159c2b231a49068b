"""The `report` step."""

from pathlib import Path

from preorder.core.files import write_lines
from preorder.evaluate.comparison import compare
from preorder.evaluate.tables import read_table
from preorder.report.page import Findings, render
from preorder.report.paper import write_paper_tables


def run(
    *,
    results: Path,
    translations: list[Path] | None = None,
    sets: list[Path] | None = None,
    tunings: list[Path] | None = None,
    cleaning: list[Path] | None = None,
    rules: list[Path] | None = None,
    logs: Path,
    output: Path,
    tables: Path,
) -> None:
    """Write the results as one web page, and as tables for a paper.

    Parameters
    ----------
    results
        The folder with scores.tsv, speed.tsv and crossings.tsv, from `summarize`.
    translations
        Folders from `translate-set`, for the sentence browser.
    sets
        Their test sets, each at <pair>/sets/<name>.
    tunings
        JSON files from `tune`.
    cleaning
        Counts from `prepare`, each at <pair>/corpus/cleaning.tsv.
    rules
        Learned rules or patterns, each at <pair>/<system>-<round>/preorderer/rules.txt.
    logs
        The folder of the jobs' logs, for time and memory.
    output
        The HTML file to write.
    tables
        The folder to write LaTeX and Markdown tables in.
    """
    scores, crossings = read_table(results / "scores.tsv"), read_table(results / "crossings.tsv")
    comparison = compare(scores, read_table(results / "speed.tsv"))
    findings = Findings(
        scores=scores,
        comparison=comparison,
        crossings=crossings,
        translations=translations or [],
        sets=sets or [],
        tunings=tunings or [],
        cleaning=cleaning or [],
        rules=rules or [],
        logs=logs,
    )
    write_lines(output, [render(findings)])
    write_paper_tables(tables, comparison, crossings)
