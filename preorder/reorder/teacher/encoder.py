"""A pretrained encoder with its tokenizer, as something that reads our words."""

import shutil
from collections.abc import Sequence
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np
import tokenizers  # noqa: F401  (it cuts the words, so its version is to count in a job's name)
import torch
import transformers
from safetensors import SafetensorError
from torch import Tensor

from preorder.core import storage
from preorder.core.errors import PreorderError
from preorder.core.ragged import Ragged
from preorder.core.text import Text
from preorder.messages.masks import is_mask
from preorder.reorder.settings import Layers
from preorder.reorder.teacher.sources import WAYS_OUT

KIND = "pretrained encoder"

_MOST_POSITIONS = 512
_GAP_FILLERS = transformers.MODEL_FOR_MASKED_LM_MAPPING  # the kinds that look both ways


class Pieces(NamedTuple):
    """A batch as the encoder takes it."""

    ids: np.ndarray  # [sentence, piece], padded
    attended: np.ndarray  # whether each is no padding
    firsts: np.ndarray  # [sentence, word]: the place of its first piece, or 0 for padding


class Encoder:
    def __init__(
        self, name: str, revision: str | None = None, layers: Layers | None = None
    ) -> None:
        """From a folder or the hub, with its lowest `layers` or all. None of its code is run."""
        options: dict[str, Any] = {"revision": revision, "trust_remote_code": False}
        transformers.logging.set_verbosity_error()  # it lists each head that is left unused
        transformers.logging.disable_progress_bar()
        try:
            config = transformers.AutoConfig.from_pretrained(name, **options)
            if config.is_encoder_decoder or type(config) not in _GAP_FILLERS:
                raise PreorderError(
                    f"{name} is a {config.model_type} model: `encoder.model` must be one that "
                    "reads a whole sentence at once, like BERT"
                )
            self.tokenizer = transformers.AutoTokenizer.from_pretrained(name, **options)
            # On a CPU, the fused attention takes a third longer to train in bfloat16.
            options |= {"dtype": "float32", "attn_implementation": "eager", "config": config}
            if layers:
                _keep_lowest(config, layers)
            self.network, found = transformers.AutoModel.from_pretrained(
                name, output_loading_info=True, **options
            )
        except (OSError, ValueError, SafetensorError) as error:
            cause = str(error).partition("\n")[0]
            raise PreorderError(f"cannot load the encoder {name} ({cause}): {WAYS_OUT}") from error
        # Transformers would draw these at random. No word's state goes through the pooler.
        if missing := [key for key in found["missing_keys"] if not key.startswith("pooler.")]:
            raise PreorderError(f"{name} lacks weights that its config names, like {min(missing)}")
        if len(self.tokenizer) <= len(self.tokenizer.all_special_ids):
            raise PreorderError(f"{name} has no tokenizer: save that in the same folder")
        framed = self.tokenizer("a", return_special_tokens_mask=True)
        inner = np.flatnonzero(np.equal(framed.special_tokens_mask, 0))
        self._before, self._after = framed.input_ids[: inner[0]], framed.input_ids[inner[-1] + 1 :]
        # Some models keep two positions for padding.
        positions = min(getattr(config, "max_position_embeddings", 0) or np.inf, _MOST_POSITIONS)
        self._most_words = int(positions - 2 - len(self._before) - len(self._after)) // 2

    @staticmethod
    def load(path: Path) -> Encoder:
        storage.load(path, KIND)
        return Encoder(str(path))

    def save(self, path: Path) -> None:
        with storage.new_folder(path, KIND) as draft:
            self.tokenizer.save_pretrained(draft)
            self.network.save_pretrained(draft)
            for weights in draft.glob("*.safetensors"):  # which are written for their owner alone
                shutil.copymode(draft / "config.json", weights)

    def readable(self, text: Text) -> np.ndarray:
        """The rows that have an order, and fit into the encoder."""
        lengths = text.sentences.lengths
        return np.flatnonzero((lengths > 1) & (lengths <= self._most_words))

    def cut(self, words: Sequence[str]) -> Ragged:
        """Each word's pieces, as if it followed a space. There is always one."""
        spelt = [f" {word[1:-1] if is_mask(word) else word}" for word in words]
        rows = self.tokenizer(spelt, add_special_tokens=False).input_ids
        # SentencePiece puts a bare space before a word that starts no piece, as in Japanese.
        space, unknown = self.tokenizer.get_vocab().get("▁"), self.tokenizer.unk_token_id or 0
        return Ragged.from_rows([x for x in row if x != space] or [unknown] for row in rows)

    def ends(self, words: Sequence[str]) -> Ragged:
        """Each word's first piece and any last one, which tell as much of order as them all."""
        pieces = self.cut(words)
        lengths, places = pieces.lengths, pieces.positions().values
        is_end = (places == 0) | (places == lengths.repeat(lengths) - 1)
        return Ragged.from_lengths(pieces.values[is_end], lengths.clip(max=2))

    def batch(self, sentences: Ragged, ends: Ragged) -> Pieces:
        """`ends` has a row for each word of the sentences' vocabulary."""
        words = ends.take(sentences.values)
        rows = Ragged(words.values, words.offsets[sentences.offsets])
        framed = Ragged.from_rows([*self._before, *row, *self._after] for row in rows.to_lists())
        firsts = words.offsets[:-1] - words.offsets[sentences.row_starts()] + len(self._before)
        ids = framed.padded(self.tokenizer.pad_token_id or 0)
        return Pieces(ids, framed.filled(), sentences.with_values(firsts).padded(0))

    def own_words(self) -> list[str]:
        """What its single pieces spell, about the commonest first."""
        ids = sorted(set(range(len(self.tokenizer))).difference(self.tokenizer.all_special_ids))
        spelt = self.tokenizer.batch_decode([[each] for each in ids])
        return [word for word in map(str.strip, spelt) if word.isalpha()]

    def vectors(self, words: Sequence[str]) -> np.ndarray:
        """Out of context: the direction in which a word's pieces lie from the average one."""
        table: Tensor = self.network.get_input_embeddings().weight.detach().cpu()
        ids, offsets = map(torch.from_numpy, self.cut(words))
        means = torch.nn.functional.embedding_bag(ids.long(), table, offsets[:-1], mode="mean")
        return torch.nn.functional.normalize(means - table.mean(0)).numpy()


def _keep_lowest(config: transformers.PreTrainedConfig, layers: Layers) -> None:
    """Some configs also list a value for each layer, such as its kind of attention."""
    depth = config.num_hidden_layers
    config.num_hidden_layers = kept = (depth + 1) // 2 if layers == "half" else min(layers, depth)
    for name, value in list(vars(config).items()):
        if isinstance(value, list) and len(value) == depth:
            setattr(config, name, value[:kept])
