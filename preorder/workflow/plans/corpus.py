"""The jobs that take a pair's files to prepared text, sets and trees."""

import codecs
from collections.abc import Iterator, Mapping, Sequence
from functools import cached_property
from itertools import chain
from pathlib import Path

from preorder.config.schema import SystemSettings
from preorder.config.study import Study
from preorder.core.files import read_sentences
from preorder.corpus.formats.registry import FORMATS, GETTEXT
from preorder.corpus.languages import Side, tokenizer_module
from preorder.corpus.reading import (
    corpus_format,
    fetched,
    is_local,
    read_columns,
    read_pairs,
    side_files,
)
from preorder.corpus.settings import Corpus
from preorder.syntax import sources
from preorder.syntax.settings import ParserSettings
from preorder.workflow.exclusions import Lines, exclusion_list
from preorder.workflow.graph import Given, Graph, Made, Uses, given_file

SIDES: tuple[Side, ...] = ("source", "target")

_BYTES_PER_SHARD = 4_000_000
_MAX_SHARDS = 200


class CorpusPlan:
    def __init__(self, graph: Graph, study: Study) -> None:
        self.graph, self.study, self.languages = graph, study, study.languages
        self.stem = "-".join(self.languages)
        self.codes = {"source_language": study.pair.source, "target_language": study.pair.target}
        self.train = [self.given(corpus) for corpus in study.pair.train]
        self.sets = {name: self._read_set(name) for name in study.sets}
        self.tokens: dict[str, Made] = {side: self._tokenize(side) for side in SIDES}
        self.prepared = self._prepare()
        self.source, self.target = self.prepared / "source", self.prepared / "target"
        self.rows, self.text = self.prepared / "rows", self.prepared / "text"

    def given(self, corpus: Corpus, sides: Sequence[Side] = SIDES) -> Given:
        """A corpus as steps read it, once any download is done."""
        references = [Path(file).expanduser() for file in corpus.references]
        encoding: str | None = codecs.lookup(corpus.encoding).name
        if not is_local(corpus):
            download = self._download(corpus)
            formats = [GETTEXT] if corpus.wheels else FORMATS
            code = [each.module for each in formats]
            identity = [download, corpus.path, encoding, corpus.columns]
            return Given(fetched(corpus, download.path), identity, references, code)
        found = (file for side in sides for file in side_files(corpus, self.languages, side))
        files = [*dict.fromkeys(found), *references]
        if not (its_format := corpus_format(corpus, self.languages)):
            return Given(corpus, [encoding], files)
        if its_format.declares_encoding and not references:
            encoding = None
        # In a folder of catalogs, the files' places tell their languages.
        folder = Path(str(corpus.path)).expanduser()
        places = [file.relative_to(folder) for file in files if folder in file.parents]
        reading = [encoding, its_format.module, places, corpus.columns]
        return Given(corpus, reading, files, [its_format.module])

    def tokenizers(self, *sides: Side) -> Uses:
        if self.study.text.pretokenized:
            return Uses()
        return Uses([tokenizer_module(self.languages.of(side)) for side in sides])

    def check(self, shards: int = 1) -> Made:
        """Of the training corpora, for a system that cuts them into this many shards."""
        held_out = sum(corpus.holdout or 0 for corpus in self.study.sets.values())
        sizes = {"shards": shards, "held_out": held_out} if shards > 1 else {}
        return self._check(self.train, "train", "train", sizes)

    @cached_property
    def memory(self) -> Made:
        """Held-out pairs are the training corpora's own, so it has them too."""
        sets = self.study.sets.items()
        options: dict[str, object] = {"corpora": self.train, **self.codes}
        options |= self._kept_out_of(self.train, self._training_lines)
        options["sets"] = [self.sets[name] for name, x in sets if not (x.holdout or is_local(x))]
        made = self.graph.add("remember", self.stem, options, title=self.study.name)
        self.graph.checks[made.job].add(self.check().job)
        return made

    def monolingual(self, names: Sequence[str], side: Side = "target") -> Made:
        files = list(map(given_file, names))

        def lines() -> Iterator[str]:
            return chain.from_iterable(read_sentences(Path(file.value)) for file in files)

        options = {"files": files, "source": self.text if side == "source" else None}
        return self._further_text(side, options | self._kept_out_of(files, lines))

    def dev_target(self) -> Made:
        """The dev set's references, prepared as the training target is."""
        numbers = range(1 + len(self.study.pair.dev.references))
        files = [self.sets["dev"] / f"reference-{number}.txt" for number in numbers]
        return self._further_text("target", {"files": files, "casing": self.prepared / "casing"})

    def parser(self, settings: ParserSettings, side: Side = "source") -> Made:
        """A folder is known by its manifest, which holds the checksums of its files."""
        language, is_folder = self.languages.of(side), bool(sources.model_folder(settings))
        identity = None if is_folder else settings.without("treebank")
        options = {
            "language": language,
            "settings": Given(settings, identity, sources.input_files(settings)),
        }
        rule = "train_parser" if settings.treebank else "fetch_parser"
        return self.graph.add(rule, language, options, Uses() if is_folder else parsing(settings))

    def trees(self, settings: SystemSettings, side: Side = "source") -> dict[str, Made]:
        """The options with which a step finds the trees of the pairs that cleaning kept."""
        language, tokens = self.languages.of(side), self.tokens[side]
        if settings.trees and side == "source":
            given = {"conllu": given_file(settings.trees), "tokens": tokens}
            return {"trees": self.graph.add("import_trees", language, given), "rows": self.rows}
        parser = settings.parser if side == "source" else settings.target_parser
        assert parser is not None, "the target has no parser"
        files = (file for each in self.study.pair.train for file in self.given(each, [side]).files)
        count = min(1 + sum(file.stat().st_size for file in files) // _BYTES_PER_SHARD, _MAX_SHARDS)
        options = {
            "tokens": tokens,
            "parser": self.parser(parser, side),
            "max_length": self.study.pair.cleaning.max_length,
        }
        trees = sharded(self.graph, "parse", language, options, parsing(parser), count)
        return {"trees": trees, "rows": self.rows}

    def _further_text(self, side: Side, options: Mapping[str, object]) -> Made:
        language, settings = self.languages.of(side), self.study.text.without("source_case")
        options = {**options, "language": language, "settings": settings}
        return self.graph.add("prepare_monolingual", language, options, self.tokenizers(side))

    def _download(self, corpus: Corpus) -> Made:
        whole = corpus.only("url", "sha256", "wheels")
        whole = whole.model_copy(update={"wheels": sorted(whole.wheels)})
        identity = whole.sha256.lower() if whole.sha256 else whole.wheels
        options = {"corpus": Given(whole, [identity, whole.file_name])}  # which tells its format
        title = whole.file_name or "wheels"
        return self.graph.add("fetch_corpus", "download", options, title=title)

    def _read_set(self, name: str) -> Made:
        corpus, title = self.study.sets[name], f"{self.study.name} {name}"
        if corpus.holdout:
            before = list(self.study.sets.values())[: list(self.study.sets).index(name)]
            skip = sum(each.holdout or 0 for each in before)
            options = {"corpus": corpus, "train": self.train, "skip": skip, **self.codes}
            return self.graph.add("read_set", self.stem, options, title=title)
        given = self.given(corpus)
        made = self.graph.add("read_set", self.stem, {"corpus": given, **self.codes}, title=title)
        if name != "gold":
            role = "dev" if name == "dev" else "test"
            self.graph.checks[made.job].add(self._check([given], name, role, {}).job)
        return made

    def _check(self, corpora: list[Given], name: str, role: str, sizes: dict[str, int]) -> Made:
        options = {"corpora": corpora, **self.codes, "role": role, **sizes}
        options["plausibility"] = self.study.pair.cleaning.check
        title = f"{self.study.name} {name}"
        return self.graph.add("check_corpus", self.stem, options, title=title, suffix=".json")

    def _tokenize(self, side: Side) -> Made:
        """Plain files read alike whatever the other language is, so pairs can share them."""
        train, language = self.study.pair.train, self.languages.of(side)
        corpora = [self.given(corpus, [side]) for corpus in train]
        reading = {"side": side, **self.codes}
        if all(is_local(each) and not corpus_format(each, self.languages) for each in train):
            reading = {"side": "source", **dict.fromkeys(self.codes, language)}
        settings = self.study.text.without("source_case")
        options = {"corpora": corpora, **reading, "settings": settings}
        shards = self.study.pair.shards
        made = sharded(self.graph, "tokenize", language, options, self.tokenizers(side), shards)
        if shards > 1:
            self.graph.checks[made.job].add(self.check(shards).job)
        return made

    def _training_lines(self) -> Iterator[str]:
        pairs = (read_pairs(corpus.value, self.languages) for corpus in self.train)
        return chain.from_iterable(chain.from_iterable(pairs))

    def _prepare(self) -> Made:
        options = {
            **self.tokens,
            **self.codes,
            "settings": self.study.text,
            "cleaning": self.study.pair.cleaning.without("check"),
            **self._kept_out_of(self.train, self._training_lines),
        }
        made = self.graph.add("prepare", self.stem, options, title=self.study.name)
        self.graph.checks[made.job].add(self.check().job)
        return made

    def _kept_out_of(self, text: list[Given], lines: Lines) -> dict[str, Given | list[Made]]:
        """The sentences of held-out and downloaded sets are not known before the run."""
        sets = self.study.sets
        local = list(filter(is_local, sets.values()))

        def set_lines() -> Iterator[str]:
            columns = (read_columns(corpus, self.languages) for corpus in local)
            return chain.from_iterable(chain.from_iterable(columns))

        text_key = self.graph.identity([self.codes, text])
        sets_key = self.graph.identity(list(map(self.given, local)))
        listed = exclusion_list(text_key, sets_key, lines, set_lines)
        made = [self.sets[name] for name, corpus in sets.items() if not is_local(corpus)]
        return {"exclusions": given_file(str(listed)), "sets": made}


def parsing(settings: ParserSettings) -> Uses:
    """What a step needs to run this parser. A spaCy model is a package with a version."""
    packages = [settings.model] if settings.backend == "spacy" and settings.model else []
    return Uses(sources.code_modules(settings), packages)


def sharded(
    graph: Graph, rule: str, stem: str, options: dict[str, object], uses: Uses, count: int
) -> Made:
    """One job, or one for each part of the corpus and another that joins them."""
    if count == 1:
        return graph.add(rule, stem, options, uses)
    shards = [
        graph.add(rule, f"{stem}-{n + 1}-of-{count}", options | {"shard": n, "shards": count}, uses)
        for n in range(count)
    ]
    return graph.add("merge_shards", f"{rule}-{stem}", {"shards": shards})
