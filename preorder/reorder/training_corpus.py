"""Reading the part of an aligned corpus that preorderers may learn from."""

import math
from pathlib import Path

from preorder.classes.model import WordClasses
from preorder.core.blocks import evenly, fetch
from preorder.core.links import load_links
from preorder.core.settings import Settings
from preorder.reorder.crossings import learnable_rows
from preorder.reorder.interface import Training
from preorder.reorder.settings import (
    ContextualSettings,
    RulesSettings,
    SampleSettings,
    TeacherSettings,
)
from preorder.reorder.stored import StoredSource


def load_training(
    source: Path,
    links: Path,
    classes: Path | None,
    trees: Path | None,
    rows: Path | None,
    settings: Settings,
) -> Training:
    """The corpus less its held-out pairs, or an even sample if these settings read far less."""
    whole = StoredSource(source, trees, rows)
    mean_length = max(len(whole.words.sentences.values), 1) / len(whole)
    kept = evenly(learnable_rows(len(whole)), _most_pairs(settings, mean_length))
    clustering = WordClasses.load(classes) if classes else None
    return Training(whole.fetch(kept), fetch(load_links(links, read_only=True), kept), clustering)


def _most_pairs(settings: Settings, mean_length: float) -> float:
    """Twice what training reads, since it skips pairs with few links, and each round draws anew."""
    match settings:
        case ContextualSettings() | TeacherSettings():
            return 2 * settings.tokens / mean_length
        case RulesSettings():
            return 2 * settings.sentences
        case SampleSettings():  # a word gives about one labelled pair of siblings
            return 2 * settings.limit / mean_length
    return math.inf
