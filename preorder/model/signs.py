"""What tells a good machine translation from a bad one, for `model.confidence` to weigh."""

import math

import numpy as np

from preorder.model.finishing import Output

COMPARED = 8  # translations of a text; the more they agree, the better the first
_GRAM = 4  # characters


def signs(outputs: list[Output]) -> dict[str, float]:
    """Of the first. They are shares, or means for a word, so that they hold for any length."""
    sentence, draft, text, *_ = outputs[0]
    values, (words, _) = outputs[0].features, draft.words()
    sources, targets, size = max(len(sentence.tokens), 1), len(words) + 1, len(text) + 1
    ngrams = values["language_model"][0] + values.get("learnt_language_model", [0.0])[0]
    kept = sum(len(atom.text) for atom in sentence.atoms.values())
    kept += sum(len(token) for token in sentence.tokens if token.isdigit())
    copies = (at or 0 for word, at in words if word is None and at not in sentence.atoms)
    return {
        "language_model": ngrams / targets,
        "inverse": values["translation"][0] / sources,
        "direct": values["translation"][2] / sources,
        "distortion": values["distortion"][0] / sources,
        "near_match": math.sqrt(values.get("near_match", [0.0])[0] / sources),
        "length": math.log(sources),
        "shortness": 1 / sources,
        "more_words": math.log(targets / sources),
        "more_characters": math.log(size / (len(sentence.typed) + 1)),
        "kept": kept / size,
        "copied": sum(len(sentence.tokens[at]) for at in copies) / size,
        "guessed": sum(values.get("guessed", ())) / sources,
        **_consensus(outputs[:COMPARED]),
    }


def _consensus(outputs: list[Output]) -> dict[str, float]:
    texts = ("".join(each.text.split()) for each in outputs)
    grams = [{x[at : at + _GRAM] for at in range(len(x) - _GRAM + 1)} or {x} for x in texts]
    likeness = np.array([2 * len(grams[0] & own) / (len(grams[0]) + len(own)) for own in grams])
    gaps = np.array([outputs[0].draft.score - each.draft.score for each in outputs]).clip(0, 30)
    return {
        "agreement": float(np.average(likeness, weights=np.exp(-gaps))),
        "least_agreement": float(likeness.min()),
        "lead": min(float(gaps[-1]), 2.0),
    }
