"""Stanza's tagger and biaffine parser (Qi et al. 2018) at a compact size, and their inputs."""

from typing import Any, NamedTuple

import numpy as np
import torch
from stanza.models.common.char_model import CharacterModel
from stanza.models.depparse.model import GraphParser
from stanza.models.pos.model import Tagger
from stanza.models.pos.vocab import CharVocab, FeatureVocab, MultiVocab, WordVocab
from torch.nn.utils.rnn import PackedSequence

from preorder.core.ragged import Ragged
from preorder.networks.layers import Steps
from preorder.syntax.compact_model import RESERVED, Vocabularies
from preorder.syntax.settings import TrainingSettings

_SHARED = {
    "word_emb_dim": 64,
    "char": True,
    "char_emb_dim": 32,
    "char_num_layers": 1,
    "transformed_dim": 48,
    "pretrain": False,
    "rec_dropout": 0,
    "char_rec_dropout": 0,
}
_TAGGER = {
    "num_layers": 1,
    "char_hidden_dim": 96,
    "tag_emb_dim": 12,
    "deep_biaff_hidden_dim": 96,
    "composite_deep_biaff_hidden_dim": 1,  # for morphological features, which are not predicted
    "share_hid": False,
    "dropout": 0.25,
    "word_dropout": 0.03,
}
_PARSER = {
    "char_hidden_dim": 48,
    "tag_emb_dim": 32,
    "use_ufeats": False,
    "linearization": False,
    "distance": False,
    "dropout": 0.22,
    "word_dropout": 0.05,
}


class StanzaInput(NamedTuple):
    """Sentences from the longest to the shortest, as Stanza's networks take them."""

    words: torch.Tensor
    padding: torch.Tensor
    spellings: _Spellings
    lengths: list[int]


class _Spellings(NamedTuple):
    """A batch's distinct spellings. Both sequences are laid out by time, as `Steps` does."""

    characters: PackedSequence
    owners: torch.Tensor  # each character's spelling
    of_words: PackedSequence


class _SpellingModel(CharacterModel):
    """Stanza's weights and result, without its work for each repeated word and each sentence."""

    def forward(self, _: Any, spellings: _Spellings, *__: Any) -> PackedSequence:
        characters, owners, of_words = spellings
        count = int(characters.batch_sizes[0])
        inputs = characters._replace(data=self.dropout(self.char_emb(characters.data)))
        first = (self.charlstm_h_init.repeat(1, count, 1), self.charlstm_c_init.repeat(1, count, 1))
        states = self.charlstm.lstm(inputs, first)[0].data
        states = states * torch.sigmoid(self.char_attn(self.dropout(states)))
        sums = states.new_zeros(count, states.shape[1]).index_add(0, owners, states)
        return of_words._replace(data=sums.index_select(0, of_words.data))


class _Bilinear(torch.nn.Bilinear):
    """One matrix product, where PyTorch makes one for each class."""

    def forward(self, first: torch.Tensor, second: torch.Tensor) -> torch.Tensor:
        pairs = (first[:, :, None] * second[:, None, :]).flatten(1)
        return torch.nn.functional.linear(pairs, self.weight.flatten(1), self.bias)


def new_tagger(vocabularies: Vocabularies, settings: TrainingSettings) -> Any:
    arguments = _SHARED | _TAGGER | {"hidden_dim": settings.hidden_size}
    tagger = Tagger(arguments, _stanza_vocabularies(vocabularies))
    tagger.charmodel = _SpellingModel(arguments, tagger.vocab)
    tagger.tag_clf["xpos"].W_bilin.__class__ = _Bilinear
    return tagger


def new_parser(vocabularies: Vocabularies, settings: TrainingSettings) -> Any:
    sizes = dict.fromkeys(("hidden_dim", "deep_biaff_hidden_dim"), settings.hidden_size)
    arguments = _SHARED | _PARSER | sizes | {"num_layers": settings.layers}
    parser = GraphParser(arguments, _stanza_vocabularies(vocabularies))
    parser.charmodel = _SpellingModel(arguments, parser.vocab)
    return parser


def new_batch(words: np.ndarray, forms: Ragged, spellings: Ragged, device: str) -> StanzaInput:
    """`words` has an id for each token, and `forms` the token's row of `spellings`."""
    distinct, of_words = np.unique(forms.values, return_inverse=True)
    spelt = spellings.take(distinct)
    owners = np.repeat(np.arange(len(distinct)), spelt.lengths)
    characters, owned = _packed(spelt, device), _packed(spelt.with_values(owners), device)
    spelling = _Spellings(characters, owned.data, _packed(forms.with_values(of_words), device))
    ids = padded(forms.with_values(words), device)
    return StanzaInput(ids, ids == 0, spelling, forms.lengths.tolist())


def _packed(rows: Ragged, device: str) -> PackedSequence:
    steps = Steps.of(rows)
    values = torch.from_numpy(rows.values[steps.items]).to(device, torch.int64)
    return PackedSequence(values, torch.from_numpy(np.diff(steps.bounds)))


def padded(rows: Ragged, device: str) -> torch.Tensor:
    filled = np.arange(rows.lengths.max()) < rows.lengths[:, None]
    matrix = np.zeros(filled.shape, np.int64)
    matrix[filled] = rows.values
    return torch.from_numpy(matrix).to(device)


def run_tagger(tagger: Any, batch: StanzaInput, gold: list[torch.Tensor]) -> Any:
    """The loss against the gold tags, if any, and the predicted tags and fine tags."""
    words, padding, spellings, lengths = batch
    loss, predicted = tagger(words, padding, None, spellings, gold, None, None, lengths, None, None)
    return loss, predicted[:2]


def parser_loss(parser: Any, batch: StanzaInput, columns: list[torch.Tensor]) -> torch.Tensor:
    """`columns` are tags, fine tags, lemmas, heads and labels; the last two lack the root."""
    tags, fine_tags, *rest = columns
    words, padding, spellings, lengths = batch
    # Stanza divides the loss by the length of its third argument.
    inputs = (words, padding, spellings.of_words.data, spellings, tags, fine_tags, None, None)
    return parser(*inputs, *rest, None, lengths, None, None)[0]


def _stanza_vocabularies(vocabularies: Vocabularies) -> Any:
    def convert(name: str, units: list[str]) -> Any:
        ids = {unit: index for index, unit in enumerate(units)}
        kind = CharVocab if name == "char" else WordVocab
        return kind.load_state_dict({"_id2unit": units, "_unit2id": ids, "lower": name == "word"})

    converted = {name: convert(name, ours.words) for name, ours in vocabularies._asdict().items()}
    # With no lemma in its vocabulary, the parser gives the same trees with and without them.
    lemmas = convert("lemma", list(RESERVED))
    return MultiVocab(converted | {"lemma": lemmas, "feats": FeatureVocab([[["_"]]])})
