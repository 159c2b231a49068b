"""Stanza's pretrained models, run by its own pipeline."""

import json
from pathlib import Path
from typing import Any

import stanza
import torch
from stanza.resources.common import download_resources_json, load_resources_json

from preorder.core.errors import PreorderError
from preorder.core.parallel import chunks
from preorder.core.storage import Stored
from preorder.core.text import Text
from preorder.core.trees import Trees
from preorder.syntax.sources import stanza_language
from preorder.syntax.words import BLANK, Word, to_trees, with_one_root

_MAX_WORD_CHARACTERS = 200  # a batch's memory grows with its longest word


def fetch(folder: Path, language: str, model: str | None) -> dict[str, Any]:
    """Download a tagger, lemmatizer and parser, with their word vectors and character models.

    Stanza's variables STANZA_RESOURCES_URL and STANZA_MODEL_URL can name a mirror.
    """
    name = stanza_language(language)
    try:
        download_resources_json(str(folder))
        catalog = load_resources_json(str(folder))
        name = catalog.get(name, {}).get("alias", name)
        processors = _choose(catalog.get(name, {}), model or "default", language)
        stanza.download(name, str(folder), None, processors, download_json=False)
    except (OSError, ValueError) as error:
        raise PreorderError(
            f"cannot download Stanza's parser for {language!r}: {error}. Check the connection, or "
            "use parser.treebank, or for English parser: {model: compact}"
        ) from error
    own_entry = json.dumps({name: catalog[name]}, sort_keys=True)
    (folder / "resources.json").write_text(own_entry, encoding="utf-8")
    return {"stanza_language": name, "processors": processors}


class Backend:
    def __init__(self, folder: Path, stored: Stored, gpu: bool) -> None:
        processors = stored.details["processors"]
        self._on_gpu = gpu and torch.cuda.is_available()
        self.block_size = 1000 if self._on_gpu else 50
        # Stanza reads its files with `weights_only`, which runs no pickled code.
        self._pipeline = stanza.Pipeline(
            stored.details["stanza_language"],
            str(folder),
            package=None,
            processors={"tokenize": "default", "lemma": "identity"} | processors,
            tokenize_pretokenized=True,
            lemma_use_identity="lemma" not in processors,
            lemma_store_results=False,  # threads would share this cache without a lock
            download_method=None,
            use_gpu=self._on_gpu,
            logging_level="ERROR",
        )

    def parse(self, text: Text) -> Trees:
        # A network's output shifts with its threads and the shape of its batch.
        torch.set_num_threads(1)
        batches = chunks(len(text), len(text) if self._on_gpu else 1)
        return to_trees([words for rows in batches for words in self._parse(text.take(rows))])

    def _parse(self, text: Text) -> list[list[Word]]:
        document = self._pipeline([[token[:_MAX_WORD_CHARACTERS] for token in row] for row in text])
        return [with_one_root(list(map(_word, sentence.words))) for sentence in document.sentences]


def _word(word: Any) -> Word:
    fine_tag = "".join((word.xpos or BLANK).split())
    return Word(word.text, word.upos or "X", fine_tag, word.head - 1, word.deprel or "dep")


def _choose(offered: dict[str, Any], package: str, language: str) -> dict[str, str]:
    """The models in a package such as `default`, or of one name such as `gsd_charlm`."""
    packages = offered.get("packages", {})
    named = packages.get(package) or {
        processor: package
        for processor in ("pos", "lemma", "depparse")
        if package in offered.get(processor, {})
    }
    if "pos" not in named or "depparse" not in named:
        others = ", ".join(sorted(name for name, parts in packages.items() if "depparse" in parts))
        fix = f"set parser.model to one of {others}" if others else "train one with parser.treebank"
        raise PreorderError(f"Stanza has no parser {package!r} for {language!r}: {fix}")
    chosen = {"pos": named["pos"], "depparse": named["depparse"]}
    # Pretrained parsers read lemmas, and lose much of their accuracy without them.
    lemmatizer = named.get("lemma") or packages.get("default", {}).get("lemma", "identity")
    return chosen if lemmatizer == "identity" else chosen | {"lemma": lemmatizer}
