"""Random trees, and a toy language whose target order follows from its trees."""

from dataclasses import replace

import numpy as np
import pytest

from preorder.classes.induction import induce_classes
from preorder.classes.settings import ClassSettings
from preorder.core.checkpoints import checkpoints
from preorder.core.links import links_from_rows
from preorder.core.ragged import Ragged
from preorder.core.text import Text
from preorder.core.trees import Trees
from preorder.reorder.interface import Source, Training
from preorder.reorder.settings import SampleSettings
from preorder.reorder.swap.labelling import label_pairs
from preorder.reorder.swap.samples import SampleTraining


def random_heads(random, length):
    """Any tree, crossing arcs and all."""
    words, heads = random.permutation(length), [-1] * length
    for index in range(1, length):
        heads[words[index]] = int(words[random.integers(index)])
    return heads


def verb_final(count, seed=0):
    """Sentences like "the dog sees cats in town", and orders with heads after their objects."""
    random = np.random.default_rng(seed)
    sentences, orders = [], []
    for _ in range(count):
        rows = []  # word, tag, label, head

        def noun_phrase(label, head, rows=rows):
            first, modifiers = len(rows), int(random.integers(3))
            rows += [(f"a{random.integers(9)}", "ADJ", "amod", first + modifiers)] * modifiers
            rows.append((f"n{random.integers(30)}", "NOUN", label, head))
            return list(range(first, len(rows)))

        subject = noun_phrase("nsubj", None)
        verb = len(rows)
        rows[-1] = (*rows[-1][:3], verb)
        rows.append((f"v{random.integers(9)}", "VERB", "root", -1))
        order = subject + noun_phrase("obj", verb)
        if random.random() < 0.5:
            marker = len(rows)
            rows.append(None)
            order += [*noun_phrase("obl", verb), marker]
            rows[marker] = ("in", "ADP", "case", len(rows) - 1)
        sentences.append(rows)
        orders.append([*order, verb])

    words, tags, labels, heads = (
        [[row[k] for row in rows] for rows in sentences] for k in range(4)
    )
    tagged = Text.from_tokens(tags)
    trees = Trees(Ragged.from_rows(heads), tagged, tagged, Text.from_tokens(labels))
    return Source(Text.from_tokens(words), trees), orders


def verb_final_training(count, **more):
    source, orders = verb_final(count)
    links = links_from_rows(zip(order, range(len(order)), strict=True) for order in orders)
    return Training(source, links, induce_classes(source.words, ClassSettings(count=4)), **more)


def verb_final_samples(count, settings=SampleSettings(), **more):
    return SampleTraining(label_pairs(verb_final_training(count), settings), **more)


def resumed_and_whole(train, settings, training, folder):
    """The manifests of a model whose training was killed in its third epoch, and of one not."""

    def manifest(name, dies_in=None):
        with checkpoints(folder / name, []) as resume:

            def dying(step, work):
                if step == dies_in:
                    raise KeyboardInterrupt
                return resume(step, work)

            train(replace(training, resume=dying), settings).save(folder / name)
        return (folder / name / "preorder.json").read_text()

    with pytest.raises(KeyboardInterrupt):
        manifest("resumed", dies_in="epoch-3")
    return manifest("resumed"), manifest("whole")
