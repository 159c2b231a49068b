"""Makes up the folders that the workflow hands to `score` and `summarize`."""

import json
import random

from preorder.core import storage
from preorder.core.files import write_lines
from preorder.evaluate.labels import Labelled, Trial
from preorder.stages import score, summarize


def sentences(count, seed, longest=20, vocabulary=30):
    rng = random.Random(seed)
    return [
        " ".join(f"w{rng.randrange(vocabulary)}" for _ in range(rng.randint(1, longest)))
        for _ in range(count)
    ]


def garble(lines, rate, seed):
    """Drop, replace and move words, each at about `rate`."""
    rng = random.Random(seed)
    garbled = []
    for line in lines:
        words = [w if rng.random() > rate else "x" for w in line.split() if rng.random() > rate]
        for _ in range(sum(rng.random() < rate for _ in words)):
            start = rng.randrange(len(words))
            stop = start + rng.randint(1, 4)
            phrase, words = words[start:stop], words[:start] + words[stop:]
            place = rng.randint(0, len(words))
            words[place:place] = phrase
        garbled.append(" ".join(words))
    return garbled


def make_set(path, *references, sources=None):
    with storage.new_folder(path, "dev or test set") as folder:
        write_lines(folder / "source.txt", sources or references[0])
        for number, lines in enumerate(references):
            write_lines(folder / f"reference-{number}.txt", lines)
    return path


def make_translation(root, lines, decoding=3.0):
    """With no time for decoding, it is another tool's."""
    path = root / "translations" / str(len(list(root.glob("translations/*"))))
    seconds = {"tokenizing": 0.25, "parsing": 0.5, "preordering": 0.25, "decoding": decoding}
    details = {"source_words": 1000, "hypotheses": 5000, "seconds": seconds} if decoding else {}
    details |= {"unknown_share": 0.031} if decoding else {}
    with storage.new_folder(path, "translation", details) as folder:
        write_lines(folder / "translation.txt", lines)
    return path


def scored(translation, references, language="es", **options):
    output = translation.parents[1] / "scores" / translation.name
    score.run(translation, references, language=language, output=output, **options)
    return output


def make_trial(translation, references, **labels):
    cell = {"pair": "en-es", "system": "baseline", "test": "test", "distortion": 10, "stack": 50}
    labels = cell | {"run": 1} | labels
    order = "none" if labels["system"] == "baseline" else labels["system"]
    paths = {"translation": translation, "scores": scored(translation, references)}
    return Trial(**labels, order=order, **paths)


def crossing_counts(pair, system, crossing, data="held-out", alignment_error=None):
    names = {"pair": pair, "system": system, "data": data, "alignment_error": alignment_error}
    return names | {"words": 100, "crossing": crossing, "parallel": 1000 - crossing}


def summarized(results, trials, crossings=()):
    results.mkdir(exist_ok=True)
    files = []
    for number, counts in enumerate(crossings):
        files.append(
            Labelled(pair=counts["pair"], name=counts["system"], path=results / f"{number}")
        )
        files[-1].path.write_text(json.dumps([counts]))
    summarize.run(
        trials=trials,
        crossings=files,
        output=results / "scores.tsv",
        speed_table=results / "speed.tsv",
        crossings_table=results / "crossings.tsv",
        comparison=results / "comparison.txt",
    )
    return results
