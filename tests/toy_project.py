"""A project that translates simple English into a made-up language with its verbs last."""

import random

import yaml

from tests.commands import preorder

NOUNS = [
    "dog",
    "cat",
    "teacher",
    "child",
    "farmer",
    "doctor",
    "bird",
    "horse",
    "student",
    "king",
    "queen",
    "driver",
]
ADJECTIVES = ["old", "young", "small", "tall", "happy", "quiet"]
VERBS = ["sees", "likes", "follows", "helps", "finds", "calls"]
PLACES = ["garden", "city", "house", "forest", "school"]


def foreign(word):
    return word[::-1] + "o"


def sentence_pair(chance):
    def noun_phrase():
        words = [*chance.sample(ADJECTIVES, chance.randint(0, 2)), chance.choice(NOUNS)]
        if chance.random() < 0.15:
            placeholder = chance.choice(["%s", "%(name)s", "{0}"])
            return ["the", *words, placeholder], [*map(foreign, words), placeholder]
        return ["the", *words], list(map(foreign, words))

    (subject, subject_out), (thing, thing_out) = noun_phrase(), noun_phrase()
    verb, place = chance.choice(VERBS), chance.choice(PLACES)
    source, target = [*subject, verb, *thing], [*subject_out, "ga", *thing_out, "wo"]
    if chance.random() < 0.6:
        source, target = [*source, "in", "the", place], [*target, foreign(place), "de"]
    return tuple(" ".join(side).capitalize() + "." for side in (source, [*target, foreign(verb)]))


def write_corpus(stem, count, seed, target="xx"):
    chance = random.Random(seed)
    stem.parent.mkdir(parents=True, exist_ok=True)
    sides = zip(*(sentence_pair(chance) for _ in range(count)), strict=True)
    for language, lines in zip(("en", target), sides, strict=True):
        stem.with_suffix(f".{language}").write_text("".join(f"{line}\n" for line in lines))


def config():
    return {
        "systems": ["baseline", "neural"],
        "parser": {"model": "compact"},
        "unknown_words": "copy",  # it has no rare words to learn from, and each job takes a second
        "decoding": {"distortion_limits": {"baseline": [1]}},
        "tuning": {"iterations": 3, "nbest": 20, "restarts": 1},
        "neural": {"batch_size": 64},
        "pairs": {"en-xx": {"train": "data/train", "dev": "data/dev", "test": "data/test"}},
    }


def write_config(folder, settings):
    (folder / "config.yaml").write_text(yaml.safe_dump(settings))


def write_data(folder):
    for seed, (name, count) in enumerate({"train": 700, "dev": 30, "test": 40}.items()):
        write_corpus(folder / "data" / name, count, seed)


def create(folder, data=True):
    preorder("init", folder)
    if data:
        write_data(folder)
    write_config(folder, config())
    return folder
