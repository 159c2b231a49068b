"""Training Stanza's networks on a treebank, with only the inputs that they will have in use."""

from collections import Counter
from collections.abc import Callable, Iterable, Sequence
from random import Random
from typing import Any

import numpy as np
import torch
from tqdm import tqdm

from preorder.core.ragged import Ragged
from preorder.core.text import Vocabulary
from preorder.networks.weights import Weights
from preorder.syntax.compact_model import RESERVED, ROOT_ID, UNKNOWN_ID, Vocabularies
from preorder.syntax.conllu import Sentence
from preorder.syntax.settings import TrainingSettings
from preorder.syntax.stanza_networks import (
    StanzaInput,
    new_batch,
    new_parser,
    new_tagger,
    padded,
    parser_loss,
    run_tagger,
)
from preorder.syntax.treebank import as_our_tokens, lowercased, with_placeholders
from preorder.syntax.words import to_text, to_trees

_VERSION_SHARES = (0.3, 0.45, 0.25)  # the treebank's tokens; ours; ours in lower case
_BATCH_WORDS = 2500
_MIN_BATCHES = 20  # in an epoch, so that a small treebank gets enough updates
_PEAK_LEARNING_RATE = 6e-3
_WARM_UP_SHARE = 0.05
_WEIGHT_DECAY = 0.05
_RARITY = 1.0  # a word seen n times is hidden with probability _RARITY / (_RARITY + n)


def train_networks(
    sentences: Sequence[Sentence], settings: TrainingSettings, device: str
) -> tuple[Vocabularies, Weights]:
    torch.set_num_threads(settings.threads)
    torch.manual_seed(settings.seed)
    examples = _Examples(sentences, settings.seed, device)
    tagger = new_tagger(examples.vocabularies, settings).to(device)
    parser = new_parser(examples.vocabularies, settings).to(device)

    def tagging_loss(rows: np.ndarray) -> torch.Tensor:
        gold = [padded(column.take(rows), device) for column in examples.gold_tags]
        return run_tagger(tagger, examples.batch(rows), gold)[0]

    _fit("tagger", tagger, tagging_loss, examples.schedule(settings.tagger_epochs))
    tags = _predict_tags(tagger, examples)
    lemmas = examples.forms.with_values(np.full_like(examples.forms.values, UNKNOWN_ID))

    def parsing_loss(rows: np.ndarray) -> torch.Tensor:
        inputs = [_after_root(column.take(rows), ROOT_ID) for column in (*tags, lemmas)]
        gold = [examples.heads.take(rows), examples.labels.take(rows)]
        columns = [padded(column, device) for column in inputs + gold]
        return parser_loss(parser, examples.batch(rows, with_root=True), columns)

    _fit("parser", parser, parsing_loss, examples.schedule(settings.parser_epochs))
    both = torch.nn.ModuleDict({"tagger": tagger, "parser": parser}).cpu()
    return examples.vocabularies, {name: value.numpy() for name, value in both.state_dict().items()}


class _Examples:
    """Every sentence in three versions, of which an epoch shows one."""

    def __init__(self, sentences: Sequence[Sentence], seed: int, device: str) -> None:
        random = Random(seed)
        ours = [with_placeholders(as_our_tokens(sentence), random) for sentence in sentences]
        versions = [sentence.words for sentence in sentences] + ours + list(map(lowercased, ours))
        text, trees = to_text(versions), to_trees(versions)
        forms = text.vocabulary.words
        lower = text.lowercase()
        counts = lower.word_counts() / len(_VERSION_SHARES)
        self.vocabularies = Vocabularies(
            _vocabulary(lower.vocabulary.decode(np.flatnonzero(counts > 1))),
            _vocabulary(unit for unit, count in Counter("".join(forms)).items() if count > 1),
            *(_vocabulary(c.vocabulary.words) for c in (trees.tags, trees.fine_tags, trees.labels)),
        )
        self.forms = text.sentences
        self.gold_tags = [
            trees.tags.ids_in(self.vocabularies.upos),
            trees.fine_tags.ids_in(self.vocabularies.xpos),
        ]
        self.heads = trees.heads.with_values(trees.heads.values + 1)
        self.labels = trees.labels.ids_in(self.vocabularies.deprel)
        # The root is one more form, after the real ones.
        words, spellings = self.vocabularies.encode(forms)
        self._words = np.append(words, ROOT_ID)
        self._spellings = Ragged.concatenate([spellings, Ragged.from_rows([[ROOT_ID]])])
        seen = counts[lower.vocabulary.encode(map(str.lower, forms))]
        self._hiding = np.append(_RARITY / (_RARITY + seen), 0)
        self._random = np.random.default_rng(seed)
        self._device = device

    def schedule(self, epochs: int) -> list[np.ndarray]:
        count = self.forms.row_count // len(_VERSION_SHARES)
        batches = []
        for _ in range(epochs):
            versions = self._random.choice(len(_VERSION_SHARES), count, p=_VERSION_SHARES)
            epoch = self.cut(self._random.permutation(versions * count + np.arange(count)))
            batches += [epoch[index] for index in self._random.permutation(len(epoch))]
        return batches

    def cut(self, rows: np.ndarray) -> list[np.ndarray]:
        """Batches of sentences of like length."""
        rows = rows[np.argsort(-self.forms.lengths[rows], kind="stable")]
        words = np.cumsum(self.forms.lengths[rows])
        size = min(_BATCH_WORDS, words[-1] // _MIN_BATCHES + 1)
        return np.split(rows, np.flatnonzero(np.diff(words // size)) + 1)

    def batch(self, rows: np.ndarray, with_root: bool = False) -> StanzaInput:
        forms = self.forms.take(rows)
        if with_root:
            forms = _after_root(forms, len(self._words) - 1)
        hidden = self._random.random(len(forms.values)) < self._hiding[forms.values]
        words = np.where(hidden, UNKNOWN_ID, self._words[forms.values])
        return new_batch(words, forms, self._spellings, self._device)


def _fit(
    name: str, network: Any, loss: Callable[[np.ndarray], torch.Tensor], batches: list[np.ndarray]
) -> None:
    """AdamW, with a learning rate that rises and then falls to nothing."""
    for module in network.children():
        if isinstance(module, torch.nn.Embedding):
            torch.nn.init.normal_(module.weight, std=0.1)  # rare words never outgrow Stanza's 1
    optimizer = torch.optim.AdamW(
        network.parameters(), _PEAK_LEARNING_RATE, (0.9, 0.95), 1e-6, _WEIGHT_DECAY, fused=True
    )
    steps = len(batches)
    schedule = torch.optim.lr_scheduler.LambdaLR(
        optimizer, lambda step: min((step + 1) / (_WARM_UP_SHARE * steps), 1 - step / steps)
    )
    for rows in tqdm(batches, f"training the {name}", unit="batch", mininterval=5):
        optimizer.zero_grad()
        loss(rows).backward()
        torch.nn.utils.clip_grad_norm_(network.parameters(), 1.0)
        optimizer.step()
        schedule.step()


@torch.no_grad()
def _predict_tags(tagger: Any, examples: _Examples) -> list[Ragged]:
    """Tag the treebank with dropout left on, or its tags would be far better than a new text's."""
    tagger.worddrop.eval()
    columns = [gold.with_values(gold.values.copy()) for gold in examples.gold_tags]
    places = examples.forms.with_values(np.arange(len(examples.forms.values)))
    for rows in examples.cut(np.arange(examples.forms.row_count)):
        batch = examples.batch(rows)
        for column, tags in zip(columns, run_tagger(tagger, batch, [])[1], strict=True):
            column.values[places.take(rows).values] = tags[~batch.padding].cpu().numpy()
    return columns


def _after_root(rows: Ragged, root: int) -> Ragged:
    return Ragged.from_lengths(np.insert(rows.values, rows.offsets[:-1], root), rows.lengths + 1)


def _vocabulary(units: Iterable[str]) -> Vocabulary:
    return Vocabulary([*RESERVED, *sorted(set(units) - set(RESERVED))])
