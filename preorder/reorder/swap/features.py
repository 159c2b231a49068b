"""The features of a pair of siblings (de Gispert et al. 2015), as small integers."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from itertools import pairwise, product

import numpy as np

from preorder.classes.model import WordClasses
from preorder.core.text import Text, Vocabulary
from preorder.reorder.interface import Source
from preorder.reorder.settings import SampleSettings
from preorder.reorder.siblings import Siblings

_OTHER = 0  # a rare word, or an unknown tag or label
_SPECIAL = 1  # the word beyond a sentence's end, or the label of a node's own leaf
_FIRST_ID = 2
_LENGTH_BOUNDS = np.array([1, 2, 3, 4, 6, 9, 14, 22])
_NUMBERS = 64
_MOST_COUNTED = 8  # siblings, in a rank or a distance

# Each feature is a kind of value, read at a place. Places are defined in `_places`.
_EXTENDED = (
    ("parent", "word"),
    ("parent", "class"),
    ("parent", "tag"),
    ("parent", "label"),
    *(
        (f"{side}{place}", kind)
        for side in ("left", "right")
        for place, kind in (
            ("", "word"),
            ("", "tag"),
            ("", "label"),
            ("_first", "word"),
            ("_first", "class"),
            ("_last", "word"),
            ("_last", "class"),
            ("_outside", "word"),
            ("_shape", "number"),
        )
    ),
    ("between", "label"),
    ("distance", "number"),
    ("gap", "number"),
    ("parent_first", "word"),
    ("parent_last", "word"),
    ("between", "word"),
    ("left_next", "word"),
    ("right_previous", "word"),
    ("left_first", "tag"),
    ("right_first", "tag"),
    ("left_last", "tag"),
    ("right_last", "tag"),
    ("left_rank", "number"),
    ("right_rank", "number"),
    ("right_second", "word"),
)
_PAPER = (
    *(("parent", kind) for kind in ("word", "class", "tag", "label")),
    *(
        (f"{side}{place}", kind)
        for side in ("left", "right")
        for place, kind in (
            ("", "tag"),
            ("", "label"),
            *product(("_first", "_last"), ("word", "class")),
        )
    ),
    ("distance", "number"),
    ("gap", "number"),
)
_FEATURE_SETS = {"extended": _EXTENDED, "paper": _PAPER}


@dataclass(frozen=True)
class FeatureSpace:
    """The values that features can take."""

    classes: WordClasses
    word_count: int
    tags: Vocabulary
    labels: Vocabulary
    feature_set: str

    @staticmethod
    def of(source: Source, classes: WordClasses, settings: SampleSettings) -> FeatureSpace:
        word_count = min(settings.words, len(classes.vocabulary))
        tags, labels = _tags(source).vocabulary, source.parsed.labels.vocabulary
        return FeatureSpace(classes, word_count, tags, labels, settings.features)

    @property
    def features(self) -> tuple[tuple[str, str], ...]:
        """The place and the kind of each column."""
        return _FEATURE_SETS[self.feature_set]

    @property
    def names(self) -> list[str]:
        return [f"{place}.{kind}" for place, kind in self.features]

    def value_names(self) -> list[Sequence[str]]:
        """For each feature, what its values stand for."""
        kinds = {
            "word": ["<other>", "<none>", *self.classes.vocabulary.words[: self.word_count]],
            "class": self.classes.names.words,
            "tag": ["<other>", "<none>", *self.tags.words],
            "label": ["<other>", "<head>", *self.labels.words],
        }
        names = [kinds.get(kind) or _number_names(place) for place, kind in self.features]
        if "between.label" in self.names:  # adjacent siblings have nothing between them
            names[self.names.index("between.label")] = [
                "<other>",
                "<head/none>",
                *self.labels.words,
            ]
        return names

    @property
    def sizes(self) -> dict[str, int]:
        """How many values each kind has."""
        return {
            "word": _FIRST_ID + self.word_count,
            "class": self.classes.count,
            "tag": _FIRST_ID + len(self.tags),
            "label": _FIRST_ID + len(self.labels),
            "number": _NUMBERS,
        }

    def to_arrays(self) -> dict[str, np.ndarray]:
        arrays = self.classes.to_arrays() | {
            "word_count": np.array([self.word_count]),
            "tags": self.tags.to_array(),
            "labels": self.labels.to_array(),
        }
        if self.feature_set != "extended":
            arrays["feature_set"] = np.array([self.feature_set])
        return arrays

    @staticmethod
    def from_arrays(arrays: Mapping[str, np.ndarray]) -> FeatureSpace:
        tags, labels = (Vocabulary.from_array(arrays[name]) for name in ("tags", "labels"))
        classes = WordClasses.from_arrays(arrays)
        (feature_set,) = arrays.get("feature_set", ["extended"])
        return FeatureSpace(classes, int(arrays["word_count"][0]), tags, labels, str(feature_set))


class FeatureReader:
    """Reads features from one source text."""

    def __init__(self, space: FeatureSpace, source: Source) -> None:
        spellings = [word.lower() for word in source.words.vocabulary.words]
        ranks = space.classes.vocabulary.encode(spellings)
        tags, labels = _tags(source), source.parsed.labels
        self._features = space.features
        self._columns = {
            "word": (source.words, _ids(np.where(ranks < space.word_count, ranks, -1))),
            "class": (source.words, space.classes.classes[ranks]),
            "tag": (tags, _ids(space.tags.encode(tags.vocabulary.words))),
            "label": (labels, _ids(space.labels.encode(labels.vocabulary.words))),
        }

    def read(self, rows: range, siblings: Siblings) -> np.ndarray:
        """An int16 row of features for each of `siblings.pairs`, which were found in `rows`."""
        columns = {
            kind: np.append(ids[text.sentences.take(rows).values], _SPECIAL)
            for kind, (text, ids) in self._columns.items()
        }
        places = _places(siblings)
        features = np.empty((len(siblings.pairs), len(self._features)), np.int16)
        for index, (place, kind) in enumerate(self._features):
            values = places[place] if kind == "number" else columns[kind][places[place]]
            if kind == "label" and place != "parent":
                values[places[place] == places["parent"]] = _SPECIAL
            features[:, index] = values
        return features


def _places(siblings: Siblings) -> dict[str, np.ndarray]:
    """For each pair: the token at each place (-1 for none), or the value of a number."""
    pairs, children = siblings.pairs, siblings.children
    nodes, left, right = siblings.nodes[pairs["node"]], pairs["left"], pairs["right"]
    parent, before, after = nodes["word"], children["start"][left], children["stop"][right]
    places = {
        "parent": parent,
        "left_outside": np.where(before > siblings.offsets[nodes["sentence"]], before - 1, -1),
        "right_outside": np.where(after < siblings.offsets[nodes["sentence"] + 1], after, -1),
        "between": np.where(right - left > 1, children["word"][left + 1], -1),
        "parent_first": children["start"][nodes["first_child"]],
        "parent_last": children["stop"][nodes["stop_child"] - 1] - 1,
        "left_next": children["stop"][left],
        "right_previous": children["start"][right] - 1,
        "right_second": np.minimum(children["start"][right] + 1, after - 1),
        "left_rank": np.minimum(left - nodes["first_child"], _MOST_COUNTED),
        "right_rank": np.minimum(nodes["stop_child"] - right, _MOST_COUNTED),
        "distance": np.minimum(right - left, _MOST_COUNTED),
        "gap": _bucket(children["start"][right] - children["stop"][left]),
    }
    for side, child in (("left", children[left]), ("right", children[right])):
        beside_head = np.sign(child["word"] - parent) + 1
        places[side] = child["word"]
        places[f"{side}_first"], places[f"{side}_last"] = child["start"], child["stop"] - 1
        places[f"{side}_shape"] = 3 * _bucket(child["stop"] - child["start"]) + beside_head
    return places


def _bucket(lengths: np.ndarray) -> np.ndarray:
    return np.searchsorted(_LENGTH_BOUNDS, lengths, side="right")


def _number_names(place: str) -> list[str]:
    spans = pairwise([0, *_LENGTH_BOUNDS.tolist()])
    lengths = [f"{low}" if high - low == 1 else f"{low}-{high - 1}" for low, high in spans]
    lengths.append(f"{_LENGTH_BOUNDS[-1]}+")
    if place.endswith("_shape"):
        return list(map("/".join, product(lengths, ("before", "head", "after"))))
    return lengths if place == "gap" else [*map(str, range(_MOST_COUNTED)), f"{_MOST_COUNTED}+"]


def _ids(known: np.ndarray) -> np.ndarray:
    return np.where(known >= 0, known + _FIRST_ID, _OTHER)


def _tags(source: Source) -> Text:
    """The universal and the treebank's tag of each token, as one."""
    coarse, fine = source.parsed.tags, source.parsed.fine_tags
    both = coarse.sentences.values * len(fine.vocabulary) + fine.sentences.values
    used = np.bincount(both) > 0
    names = (divmod(key, len(fine.vocabulary)) for key in np.flatnonzero(used).tolist())
    vocabulary = Vocabulary(
        f"{coarse.vocabulary.words[first]}/{fine.vocabulary.words[second]}"
        for first, second in names
    )
    renumbered = (np.cumsum(used, dtype=np.int32) - 1)[both]
    return Text(coarse.sentences.with_values(renumbered), vocabulary)
