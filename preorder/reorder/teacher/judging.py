"""Having the teacher judge the text that the student is to learn from."""

from functools import partial

import numpy as np
import torch
from tqdm import tqdm

from preorder.core.checkpoints import Arrays, Resume, from_scratch
from preorder.core.parallel import chunks, map_in_order
from preorder.core.ragged import Ragged
from preorder.core.text import Text, Vocabulary
from preorder.networks.epochs import set_threads, start_torch
from preorder.networks.schedule import like_lengths
from preorder.reorder.contextual.network import log_odds
from preorder.reorder.teacher.encoder import Encoder
from preorder.reorder.teacher.judgements import ODDS_UNIT, Judgements, word_pairs
from preorder.reorder.teacher.network import Reader, Teacher

_SENTENCES_PER_CHECKPOINT, _BATCH_PIECES = 20_000, 1000
_ENCODERS_WORDS, _VECTORS = 30_000, 50_000  # the most that the student is given


def judge(
    teacher: Teacher, text: Text, threads: int = 1, gpu: bool = False, resume: Resume = from_scratch
) -> Judgements:
    """Those of the sentences that the encoder can read."""
    text, device = text.take(teacher.encoder.readable(text)).compact(), start_torch(0, 1, gpu)
    threads = threads if device.type == "cpu" else 1
    judge_block = partial(_judge_block, teacher.to(device), Reader(text, teacher), threads)
    blocks = tqdm(chunks(len(text), _SENTENCES_PER_CHECKPOINT), mininterval=5, leave=False)
    parts = [resume(f"judged-{rows.stop}", partial(judge_block, rows)) for rows in blocks]
    swaps, linked = (
        Ragged.concatenate([Ragged.from_arrays(part, name) for part in parts])
        for name in ("swaps", "linked")
    )
    words = _vector_words(text, teacher.encoder)
    vectors = teacher.encoder.vectors(words.words).astype(np.float16)
    return Judgements(text, swaps, linked, words, vectors)


def _judge_block(teacher: Teacher, reader: Reader, threads: int, block: range) -> Arrays:
    def judge_batch(rows: np.ndarray) -> tuple[Ragged, Ragged]:
        set_threads(1)
        with torch.no_grad():
            swaps, linked = map(_rounded, log_odds(teacher(*reader.batch(rows))))
        sentences = reader.sentences.take(rows)
        pairs = word_pairs(sentences)
        words = sentences.with_values(linked[sentences.filled()])
        return Ragged.from_lengths(swaps[pairs], pairs.sum(axis=(1, 2))), words

    batches = like_lengths(np.array(block), reader.piece_counts, _BATCH_PIECES)
    places = np.argsort(np.concatenate(batches))
    judged = zip(*map_in_order(judge_batch, batches, threads), strict=True)
    swaps, linked = (Ragged.concatenate(parts).take(places) for parts in judged)
    return swaps.to_arrays("swaps") | linked.to_arrays("linked")


def _rounded(odds: torch.Tensor) -> np.ndarray:
    return (odds / ODDS_UNIT).round().clamp(-127, 127).to(torch.int8).cpu().numpy()


def _vector_words(text: Text, encoder: Encoder) -> Vocabulary:
    """The encoder's own in the text's alphabet, and then those that recur in the text."""
    lowered = text.lowercase()
    counts = lowered.word_counts()
    ranked = np.argsort(-counts, kind="stable")[: max(np.count_nonzero(counts > 1), 1)]
    recurring = lowered.vocabulary.decode(ranked.tolist())
    own = filter(set("".join(recurring)).issuperset, map(str.lower, encoder.own_words()))
    first = list(dict.fromkeys(own))[:_ENCODERS_WORDS]
    return Vocabulary(list(dict.fromkeys([*first, *recurring]))[:_VECTORS])
