"""From sentences to the decoder's input: one order, a lattice, or the paths of patterns."""

from dataclasses import dataclass, field
from functools import partial
from typing import cast

import numpy as np

from preorder.classes.model import WordClasses
from preorder.core.borrowing import one_blas_thread
from preorder.core.graphs import Graphs, chains
from preorder.core.ragged import Ragged
from preorder.core.text import Text
from preorder.core.trees import Trees
from preorder.model.batch import Batch
from preorder.model.parts import ReorderingParts
from preorder.model.reorderer import Reorderer
from preorder.phrases.spelling import Phrases
from preorder.reorder.graphs.lattices import lattices
from preorder.reorder.graphs.patterns import Patterns
from preorder.reorder.graphs.tags import source_tags
from preorder.reorder.interface import Sampler, Source
from preorder.reorder.settings import GraphSettings


@dataclass(frozen=True)
class Grapher:
    settings: GraphSettings = field(default_factory=GraphSettings)
    classes: WordClasses | None = None  # if they are the tags
    patterns: Patterns | None = None
    table: Phrases | None = None  # a pattern adds no path over words that this translates

    @staticmethod
    def from_parts(parts: ReorderingParts, table: Phrases | None) -> Grapher:
        return Grapher(
            parts.graph,
            WordClasses.load(parts.classes) if parts.classes else None,
            Patterns.load(parts.patterns) if parts.patterns else None,
            table,
        )

    @property
    def branches(self) -> bool:
        return bool(self.settings.lattice or self.patterns)

    def graphs(self, reorderer: Reorderer, batch: Batch, trees: Trees | None) -> Graphs:
        """A graph for each piece."""
        source, kind = Source(batch.words, trees), self.settings.tags
        tags = source_tags(source, kind, self.classes) if kind else None
        if self.patterns and tags:
            arcs = self.patterns.graphs(
                batch.words, tags, partial(self._are_units, batch.words), batch.constraints
            )
        elif self.settings.lattice and len(source):
            sampler = cast(Sampler, reorderer.preorderer)
            with one_blas_thread:
                arcs = lattices(
                    sampler, source, self.settings.lattice, reorderer.threads, batch.constraints
                )
        else:
            arcs = chains(reorderer.piece_orders(batch, trees))
        return Graphs(arcs, tags, batch.constraints)

    def _are_units(self, text: Text, spans: Ragged) -> np.ndarray:
        if self.table is None:
            return np.zeros(spans.row_count, np.bool_)
        return self.table.translates(
            Text(spans, text.vocabulary).ids_in(self.table.source_vocabulary)
        )
