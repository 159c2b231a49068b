"""The ordered rule list of Genzel (2010), as it runs once learnt, and as a person reads it."""

from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path

import numpy as np

from preorder.core import storage
from preorder.core.files import write_lines
from preorder.core.ragged import Ragged
from preorder.core.text import Vocabulary
from preorder.reorder.interface import Source
from preorder.reorder.rules.matching import (
    FIRST_CHILD,
    HEAD,
    NODE,
    PARENT,
    TRAIT_BITS,
    TRAIT_MASK,
    TRAITS,
    apply_rules,
    plant_forest,
)
from preorder.reorder.siblings import Siblings
from preorder.reorder.tree_search import search_trees

_TRAIT_NAMES = ("upos", "xpos", "label")
_LEGEND = """\
# Rules apply from the top down, to each word that has dependents (a node). Its children are their
# subtrees and the word itself (label=HEAD). `[a] [b] [c] -> 3 1 2` moves c in front of a and b
# wherever such children are adjacent; [*] is any child. Before each rule stand the crossings that
# it saved in training, and how many sentences it helped and hurt.
#  saved  helped    hurt  rule"""


@dataclass(frozen=True)
class RuleList:
    rules: np.ndarray
    vocabularies: list[Vocabulary]  # of each trait

    def orders(self, source: Source, threads: int = 1) -> Ragged:
        def inversions(rows: range, siblings: Siblings) -> np.ndarray:
            """Gains whose best order is the one that the rules make."""
            forest = plant_forest(source.parsed.take(rows), siblings, self.vocabularies)
            apply_rules(forest, self.rules)
            places = np.argsort(forest.children["origin"])
            ahead = places[siblings.pairs["left"]] - places[siblings.pairs["right"]]
            return np.sign(ahead).astype(np.float32)

        return search_trees(inversions, source, threads)

    def swap_probabilities(self, sentence: Source) -> None:
        """A rule applies or it does not."""

    def save(self, path: Path) -> None:
        with storage.new_folder(path, "rule list") as draft:
            np.save(draft / "rules.npy", self.rules)
            for name, vocabulary in zip(_TRAIT_NAMES, self.vocabularies, strict=True):
                np.save(draft / f"{name}.npy", vocabulary.to_array())
            write_lines(draft / "rules.txt", [_LEGEND, *map(self._describe, self.rules)])

    def _describe(self, rule: np.void) -> str:
        places = [" ".join(self._conditions(traits)) for traits in rule["traits"].tolist()]
        context = (("parent", places[PARENT]), ("node", places[NODE]))
        parts = [
            *(f"{name}({conditions})" for name, conditions in context if conditions),
            *(f"[{conditions or '*'}]" for conditions in places[FIRST_CHILD:][: rule["width"]]),
            "->",
            *map(str, rule["permutation"][: rule["width"]] + 1),
        ]
        return f"{rule['saved']:8} {rule['helped']:7} {rule['hurt']:7}  {' '.join(parts)}"

    def _conditions(self, traits: int) -> Iterator[str]:
        for trait in TRAITS:
            if value := traits >> trait * TRAIT_BITS & TRAIT_MASK:
                spelling = "HEAD" if value == HEAD else self.vocabularies[trait].words[value - 1]
                yield f"{_TRAIT_NAMES[trait]}={spelling}"


def load(path: Path) -> RuleList:
    arrays = storage.load(path, "rule list").arrays
    return RuleList(arrays["rules"], [Vocabulary.from_array(arrays[name]) for name in _TRAIT_NAMES])
