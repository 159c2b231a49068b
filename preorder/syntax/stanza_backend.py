"""Stanza's pretrained models, run by its own pipeline."""

import json
import textwrap
from collections.abc import Callable, Iterator
from contextlib import contextmanager, nullcontext
from functools import partial
from pathlib import Path
from typing import Any

import stanza
import torch
from stanza.resources.common import download_resources_json, load_resources_json

from preorder.core.borrowing import Shared
from preorder.core.errors import PreorderError
from preorder.core.storage import Stored
from preorder.core.text import Text
from preorder.core.trees import Trees
from preorder.syntax.sources import stanza_language, ways_out
from preorder.syntax.units import Cutter, Unit
from preorder.syntax.words import BLANK, Word, to_trees, with_one_root

_MAX_WORD_CHARACTERS = 200  # a batch's memory grows with its longest word
_MAX_REASON_CHARACTERS = 200
_host_threads = Shared(lambda: nullcontext(torch.get_num_threads()))


def fetch(folder: Path, language: str, model: str | None) -> dict[str, Any]:
    """Download a tokenizer, tagger, lemmatizer and parser, with all that they depend on.

    Stanza's variables STANZA_RESOURCES_URL and STANZA_MODEL_URL can name a mirror.
    """
    name, package = stanza_language(language), model or "default"
    with _downloading(language):
        download_resources_json(str(folder))
        catalog = load_resources_json(str(folder))
        name = catalog.get(name, {}).get("alias", name)
    processors = _choose(catalog.get(name, {}), package, language)
    cutters = _choose_cutters(catalog[name], package)
    with _downloading(language):
        wanted = cutters | processors
        stanza.download(name, str(folder), None, wanted, "ERROR", download_json=False)
    own_entry = json.dumps({name: catalog[name]}, sort_keys=True)
    (folder / "resources.json").write_text(own_entry, encoding="utf-8")
    return {"stanza_language": name, "processors": processors, "cutters": cutters}


@contextmanager
def _downloading(language: str) -> Iterator[None]:
    try:
        yield
    except Exception as error:  # requests, httpx and Xet each have their own, with no common base
        reason = textwrap.shorten(str(error), _MAX_REASON_CHARACTERS, placeholder=" ...")
        raise PreorderError(
            f"cannot download Stanza's parser for {language!r} ({type(error).__name__}: {reason}). "
            f"Try again with a connection; {ways_out(language)}"
        ) from error


class Backend:
    def __init__(self, folder: Path, stored: Stored, gpu: bool) -> None:
        processors, cutters = stored.details["processors"], stored.details.get("cutters")
        self._on_gpu = gpu and torch.cuda.is_available()
        self.block_size = 1000 if self._on_gpu else 50
        # Stanza reads its files with `weights_only`, which runs no pickled code.
        pipeline = partial(
            stanza.Pipeline,
            stored.details["stanza_language"],
            str(folder),
            package=None,
            download_method=None,
            use_gpu=self._on_gpu,
            logging_level="ERROR",
        )
        self._pipeline = pipeline(
            processors={"tokenize": "default", "lemma": "identity"} | processors,
            tokenize_pretokenized=True,
            lemma_use_identity="lemma" not in processors,
            lemma_store_results=False,  # threads would share this cache without a lock
        )
        self.cutter: Cutter | None = None
        if cutters:
            self._tokenizer = pipeline(processors=cutters, tokenize_no_ssplit=True)
            self.cutter = partial(self._in_batches, self._cut)

    def parse(self, text: Text) -> Trees:
        return to_trees(self._in_batches(self._parse, list(text)))

    def _in_batches(self, work: Callable[[list], list], items: list) -> list:
        """A network's output shifts with its threads and the shape of its batch."""
        batches = [items] if self._on_gpu else [[item] for item in items]
        with _host_threads as threads:
            torch.get_num_threads()  # a thread's first call resets its number
            torch.set_num_threads(1)
            try:
                return [result for batch in batches for result in work(batch)]
            finally:
                torch.set_num_threads(threads)

    def _cut(self, lines: list[str]) -> list[list[Unit]]:
        return [
            [_unit(token) for token in line.iter_tokens()]
            for line in self._tokenizer.bulk_process(lines)
        ]

    def _parse(self, rows: list[list[str]]) -> list[list[Word]]:
        document = self._pipeline([[token[:_MAX_WORD_CHARACTERS] for token in row] for row in rows])
        return [with_one_root(list(map(_word, sentence.words))) for sentence in document.sentences]


def _unit(token: Any) -> Unit:
    """A token that is marked for an expander that the package lacks has no words."""
    return Unit(token.start_char, [word.text for word in token.words] or [token.text])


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
        fix = f"set parser.model to one of {others}" if others else ways_out(language)
        raise PreorderError(f"Stanza has no parser {package!r} for {language!r}: {fix}")
    chosen = {"pos": named["pos"], "depparse": named["depparse"]}
    # Pretrained parsers read lemmas, and lose much of their accuracy without them.
    lemmatizer = named.get("lemma") or packages.get("default", {}).get("lemma", "identity")
    return chosen if lemmatizer == "identity" else chosen | {"lemma": lemmatizer}


def _choose_cutters(offered: dict[str, Any], package: str) -> dict[str, str]:
    """The tokenizer of the parser's treebank, and its expander of tokens such as `du`."""
    packages = offered.get("packages", {})
    treebank = package.partition("_")[0]
    named = packages.get(package) or packages.get(treebank) or packages.get("default", {})
    return {name: named[name] for name in ("tokenize", "mwt") if name in named}
