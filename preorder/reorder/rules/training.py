"""Learning an ordered list of rules (Genzel 2010): propose, keep those that help, apply, repeat."""

import logging
from collections.abc import Iterator

import numpy as np
from tqdm import tqdm

from preorder.core.text import Vocabulary
from preorder.reorder.crossings import crossings_saved
from preorder.reorder.interface import Training
from preorder.reorder.rules.matching import (
    RULE,
    Forest,
    apply_rules,
    index_forest,
    plant_forest,
    trait_columns,
)
from preorder.reorder.rules.model import RuleList
from preorder.reorder.rules.proposals import propose
from preorder.reorder.rules.scoring import Stakes, measure
from preorder.reorder.settings import RulesSettings
from preorder.reorder.siblings import find_siblings
from preorder.reorder.tree_search import map_siblings

log = logging.getLogger(__name__)

# A proposal that has lost more of its estimate than this, to the rules kept before it, is stale.
_FRESH_SHARE = 0.7


def train(training: Training, settings: RulesSettings) -> RuleList:
    random = np.random.default_rng(settings.seed)
    vocabularies = [column.vocabulary for column in trait_columns(training.source.parsed)]
    rows = random.permutation(len(training.source))[: settings.sentences]
    forest, stakes = _aligned_forest(training, rows, vocabularies)

    kept = [np.empty(0, RULE)]
    for _ in tqdm(range(settings.rounds), unit="round", mininterval=5):
        first = random.integers(max(len(rows) - settings.sample, 0) + 1)
        part = slice(*np.searchsorted(forest.nodes["sentence"], [first, first + settings.sample]))
        sample = index_forest(forest.nodes[part], forest.children)
        proposals = propose(sample, stakes, settings, random, training.threads)
        kept += _apply_helpful(proposals[: settings.proposals], sample, forest, stakes, settings)

    rules = np.concatenate(kept)
    log.info("%d rules save %d crossings in %d pairs", len(rules), rules["saved"].sum(), len(rows))
    return RuleList(rules, vocabularies)


def _aligned_forest(
    training: Training, rows: np.ndarray, vocabularies: list[Vocabulary]
) -> tuple[Forest, Stakes]:
    """The nodes of those rows at which any crossing is at stake."""
    source, links = training.source.take(rows), training.links.take(rows)
    parts = map_siblings(
        lambda chunk, siblings: crossings_saved(siblings, links.take(chunk)),
        source,
        training.threads,
    )
    gains = np.concatenate(list(parts)).astype(np.int32)
    siblings = find_siblings(source.parsed.heads)
    first_pairs = np.searchsorted(siblings.pairs["left"], np.arange(len(siblings.children)))
    nodes, children, _ = plant_forest(source.parsed, siblings, vocabularies)
    at_stake = np.bincount(siblings.pairs["node"][gains != 0], minlength=len(nodes)) > 0
    return index_forest(nodes[at_stake], children), Stakes(gains, first_pairs)


def _apply_helpful(
    proposals: np.ndarray, sample: Forest, forest: Forest, stakes: Stakes, settings: RulesSettings
) -> Iterator[np.ndarray]:
    """Apply and yield each proposal that helps the whole forest as the earlier ones left it."""
    for index, rule in enumerate(proposals):
        saved, helped, hurt = measure(sample, stakes, rule)
        if saved < _FRESH_SHARE * rule["saved"] or helped < settings.help_ratio * hurt:
            continue
        saved, helped, hurt = measure(forest, stakes, rule)
        if saved > 0 and helped >= max(settings.min_helped, settings.help_ratio * hurt):
            rule["saved"], rule["helped"], rule["hurt"] = saved, helped, hurt
            apply_rules(forest, proposals[index : index + 1])
            yield proposals[index : index + 1].copy()
