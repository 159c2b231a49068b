"""The `summarize` step."""

from pathlib import Path

from preorder.core.files import write_lines
from preorder.evaluate import summary
from preorder.evaluate.comparison import compare, comparison_lines
from preorder.evaluate.labels import Labelled, Trial
from preorder.evaluate.tables import write_table


def run(
    *,
    trials: list[Trial] | None = None,
    crossings: list[Labelled] | None = None,
    output: Path,
    speed_table: Path,
    crossings_table: Path,
    comparison: Path,
) -> None:
    """Gather scores into tables, and test each system against the baseline.

    Parameters
    ----------
    trials
        The folders from `score`, each with its place in the experiment.
    crossings
        JSON files of crossing and parallel links, each under its word order's name.
    output
        The table of scores to write.
    speed_table
        The table of speeds to write.
    crossings_table
        The table of crossing scores to write.
    comparison
        The short comparison to write, as plain text.
    """
    runs = summary.load_runs(trials or [])
    crossing_rows = summary.crossing_table(crossings or [])
    score_rows, speed_rows = summary.score_table(runs, crossing_rows), summary.speed_table(runs)
    write_table(output, score_rows)
    write_table(speed_table, speed_rows)
    write_table(crossings_table, crossing_rows)
    write_lines(comparison, comparison_lines(compare(score_rows, speed_rows)))
