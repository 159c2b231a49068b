"""Fine-tuning the teacher on the links, under the contextual preorderer's own loss."""

import numpy as np
import torch

from preorder.classes.features import WordFeatures
from preorder.networks.epochs import start_torch
from preorder.networks.schedule import Recipe, Schedule
from preorder.reorder.contextual.examples import HIDDEN_WORDS, Labels, hide_features
from preorder.reorder.contextual.network import label_loss
from preorder.reorder.interface import Training
from preorder.reorder.settings import TeacherSettings
from preorder.reorder.teacher.encoder import Encoder
from preorder.reorder.teacher.network import Reader, Teacher

_WORDS = 10_000  # with an embedding of their own, beside the encoder's pieces
_RATE_ABOVE = 0.002  # of the new layers
_TOKENS_PER_CHECKPOINT = 1_000_000


def train(training: Training, encoder: Encoder, settings: TeacherSettings) -> Teacher:
    whole = training.source.words
    word_features = WordFeatures.of(whole, training.clustering, _WORDS, least_count=2)
    device = start_torch(settings.seed, settings.threads, training.gpu)
    teacher = Teacher(encoder, word_features).to(device)
    readable = encoder.readable(whole)
    reader = Reader(whole.take(readable), teacher)
    labels = Labels.of(reader.sentences, training.links.take(readable))
    schedule = Schedule.of(labels.usable, reader.piece_counts, settings, settings.seed)

    def loss_of(rows: np.ndarray, random: np.random.Generator) -> torch.Tensor:
        pieces, features = reader.batch(rows)
        hide_features(features, HIDDEN_WORDS, random)
        return label_loss(teacher(pieces, features), labels, rows)

    old = [each for each in teacher.pretrained.parameters() if each.requires_grad]
    new = [each for name, each in teacher.named_parameters() if not name.startswith("pretrained.")]
    recipe = Recipe(
        "encoder",
        [(old, settings.learning_rate), (new, _RATE_ABOVE)],
        [*old, *teacher.layers.parameters()],
        tokens_per_checkpoint=_TOKENS_PER_CHECKPOINT,
    )
    schedule.run(teacher, loss_of, recipe, training.resume)
    return teacher
