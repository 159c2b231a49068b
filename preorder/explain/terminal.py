"""An explanation in the terminal."""

from rich.console import Console
from rich.table import Table
from rich.tree import Tree

from preorder.core.trees import ROOT
from preorder.explain.explanation import Explanation


def print_explanation(explanation: Explanation) -> None:
    console = Console(markup=False, emoji=False, highlight=False)  # the sentence stays text
    if explanation.tree:
        console.print(_grow(Tree("Tree"), explanation, ROOT), "")
    if explanation.bracketing:
        console.print(f"Bracketing:  {explanation.bracketing}")
    console.print(f"New order:   {explanation.reordered}")
    console.print(f"Translation: {explanation.translation.text}")
    for title, columns, rows in explanation.tables():
        table = Table(*columns, title=title, title_justify="left")
        for row in rows:
            table.add_row(*row)
        console.print("", table)


def _grow(branch: Tree, explanation: Explanation, parent: int) -> Tree:
    for position, (head, tag, label) in enumerate(explanation.tree):
        if head == parent:
            word = explanation.translation.source[position]
            _grow(branch.add(f"{word}  {tag} {label}"), explanation, position)
    return branch
