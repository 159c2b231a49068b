"""The teacher: a pretrained encoder, under the contextual preorderer's roles."""

from pathlib import Path

import numpy as np
import torch
from torch import Tensor, nn

from preorder.classes.features import WordFeatures
from preorder.classes.model import WordClasses
from preorder.core import storage
from preorder.core.text import Text
from preorder.networks.epochs import set_trained, trained
from preorder.networks.stack import TrainedStack
from preorder.reorder.contextual.examples import padded_features
from preorder.reorder.contextual.network import word_embeddings
from preorder.reorder.contextual.pairs import ROLE_SIZES
from preorder.reorder.teacher.encoder import Encoder, Pieces

KIND = "fine-tuned encoder"

_FEATURES, _HIDDEN = 64, 96


class Teacher(nn.Module):
    """The corpus's own word features give what the encoder may lack: capitals, classes, jargon."""

    def __init__(self, encoder: Encoder, word_features: WordFeatures) -> None:
        super().__init__()
        self.encoder, self.word_features = encoder, word_features
        self.pretrained, width = encoder.network.eval(), encoder.network.config.hidden_size
        self.pretrained.get_input_embeddings().requires_grad_(False)  # or unseen words fall behind
        self.embedding = word_embeddings(word_features.size, _FEATURES)
        self.layers = TrainedStack(width + _FEATURES, _HIDDEN, depth=1)
        self.roles = nn.Linear(width + 2 * _HIDDEN, sum(ROLE_SIZES))
        self.dropout = nn.Dropout(0)

    def forward(self, pieces: Pieces, features: np.ndarray) -> Tensor:
        """Each word's roles. `features` is [sentence, word, feature]."""
        device = self.roles.weight.device
        ids, attended, firsts, rows = (torch.from_numpy(x).to(device) for x in (*pieces, features))
        with torch.autocast(device.type, torch.bfloat16, enabled=_has_bfloat16(device)):
            read = self.pretrained(ids.long(), attention_mask=attended).last_hidden_state
        words = read.float().take_along_dim(firsts[..., None], dim=1)
        own = self.embedding(rows.flatten(0, 1)).unflatten(0, rows.shape[:2])
        states = self.layers(torch.cat([words, own], dim=2), self.dropout)
        return self.roles(torch.cat([words, states], dim=2))

    def save(self, path: Path) -> None:
        arrays = self.word_features.classes.to_arrays() | trained(self)
        storage.save(path, KIND, arrays, {"word_count": self.word_features.word_count})

    @staticmethod
    def load(path: Path, encoder: Encoder) -> Teacher:
        """`encoder` is the one that it began as, and is overwritten."""
        arrays, details = storage.load(path, KIND)
        classes = WordClasses.from_arrays(arrays)
        teacher = Teacher(encoder, WordFeatures(classes, details["word_count"]))
        set_trained(teacher, arrays)
        return teacher


class Reader:
    """A text as a teacher takes it."""

    def __init__(self, text: Text, teacher: Teacher) -> None:
        self.sentences, self._encoder = text.sentences, teacher.encoder
        self._ends = teacher.encoder.ends(text.vocabulary.words)
        self._features = teacher.word_features.features(text.vocabulary.words)
        totals = np.append(0, self._ends.lengths[self.sentences.values].cumsum())
        self.piece_counts = np.diff(totals[self.sentences.offsets])

    def batch(self, rows: np.ndarray) -> tuple[Pieces, np.ndarray]:
        sentences = self.sentences.take(rows)
        features = padded_features(sentences, self._features)
        return self._encoder.batch(sentences, self._ends), features


def _has_bfloat16(device: torch.device) -> bool:
    """Where it is emulated, it is slower than float32."""
    if device.type == "cuda":
        return torch.cuda.is_bf16_supported(including_emulation=False)
    return bool(torch.cpu.get_capabilities().get("avx512_bf16"))
