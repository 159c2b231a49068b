"""An explanation in the terminal."""

from rich.console import Console
from rich.table import Table as Grid
from rich.tree import Tree

from preorder.core.trees import ROOT
from preorder.explain.explanation import Explanation, Table, tables
from preorder.explain.sentences import Course


def print_explanation(explanation: Explanation) -> None:
    console = Console(markup=False, emoji=False, highlight=False)  # the sentence stays text
    console.print(f"Translation: {explanation.translation.text}", soft_wrap=True)
    console.print(f"Origin:      {explanation.trust}")
    for course in explanation.sentences:
        console.print(f"\nSentence:    {course.typed}", soft_wrap=True)
        console.print(f"New order:   {course.words(course.order)}", soft_wrap=True)
        if course.tree:
            console.print("", _grow(Tree("Tree"), course, ROOT))
        for table in tables(course):
            _print_table(console, table)
    if explanation.sentences:
        _print_table(console, explanation.scores())
    else:
        console.print(explanation.remark)


def _print_table(console: Console, table: Table) -> None:
    grid = Grid(*table.columns)
    for row in table.rows:
        grid.add_row(*row)
    console.print(f"\n{table.title}. {table.key}", grid)


def _grow(branch: Tree, course: Course, parent: int) -> Tree:
    for position, (head, tag, label) in enumerate(course.tree):
        if head == parent:
            _grow(branch.add(f"{course.source[position]}  {tag} {label}"), course, position)
    return branch
