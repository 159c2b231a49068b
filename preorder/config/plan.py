"""What the workflow builds for a pair, and where.

Work that pairs can share (downloads, tokens, parsers and trees) is named by a digest of what it is
made from. An *order* names a version of the training source and its alignment: `original`, `seed`
(aligned without the diagonal prior), or a preorderer's round such as `neural-2`.
"""

from dataclasses import dataclass
from itertools import product
from pathlib import Path
from typing import Any

from preorder.align.settings import AlignerSettings
from preorder.config.parsing import Parsing
from preorder.config.schema import Pair
from preorder.config.steps import key, within
from preorder.config.systems import SYSTEMS
from preorder.corpus.languages import Languages, Side
from preorder.corpus.reading import fetched, is_local, is_stem, side_files
from preorder.corpus.settings import Corpus, TextSettings
from preorder.decode.settings import SearchSettings
from preorder.phrases.settings import Units
from preorder.reorder.registry import PREORDERERS, reads_trees
from preorder.reorder.settings import GraphSettings, Tags

Paths = list[str]


def download_key(corpus: Corpus) -> str:
    return key(corpus.url, corpus.sha256, sorted(corpus.wheels))


def local(corpus: Corpus) -> Corpus:
    """The corpus as steps read it, once any download is done."""
    if corpus.url or corpus.wheels:
        return fetched(corpus, f"work/downloads/{download_key(corpus)}")
    return corpus


@dataclass(frozen=True)
class Plan:
    name: str
    pair: Pair

    @property
    def languages(self) -> Languages:
        return Languages(self.pair.source, self.pair.target)

    @property
    def language_options(self) -> dict[str, str]:
        return {"source_language": self.pair.source, "target_language": self.pair.target}

    @property
    def sets(self) -> dict[str, Corpus]:
        """Held-out sets take their pairs in this order."""
        gold = {"gold": Corpus(path=self.pair.gold)} if self.pair.gold else {}
        return {"dev": self.pair.dev, **dict(sorted(self.pair.test.items())), **gold}

    def files(self, corpora: list[Corpus], *sides: Side) -> Paths:
        """What must exist before these corpora can be read."""
        found: list[Path | str] = []
        for corpus in corpora:
            if corpus.holdout:
                found += self.files(self.pair.train, *sides)
            elif is_local(corpus):
                for side in sides or ("source", "target"):
                    found += side_files(corpus, self.languages, side)
            else:
                found.append(f"work/downloads/{download_key(corpus)}")
            found += [Path(file).expanduser() for file in corpus.references]
        return list(dict.fromkeys(map(str, found)))

    def made_sets(self) -> Paths:
        """The held-out and downloaded sets, whose sentences are not known before the run."""
        made = (name for name, corpus in self.sets.items() if not is_local(corpus))
        return [f"work/{self.name}/sets/{name}" for name in made]

    def set_options(self, name: str) -> dict[str, Any]:
        options = {"corpus": local(self.sets[name]), **self.language_options}
        if self.sets[name].holdout:
            before = list(self.sets.values())[: list(self.sets).index(name)]
            options["train"] = list(map(local, self.pair.train))
            options["skip"] = sum(corpus.holdout or 0 for corpus in before)
        return options

    def tokenizing(self, side: Side) -> dict[str, Any]:
        """The options of `tokenize`. Plain files are read alike whatever the other language is."""
        pair, languages = self.pair, self.language_options
        if all(is_local(corpus) and is_stem(corpus, self.languages) for corpus in pair.train):
            languages, side = dict.fromkeys(languages, self.languages.of(side)), "source"
        settings = TextSettings(pretokenized=pair.pretokenized, split_hyphens=pair.split_hyphens)
        corpora = list(map(local, pair.train))
        return {"corpora": corpora, "side": side, **languages, "settings": settings}

    def text_key(self, side: Side) -> str:
        return f"{self.languages.of(side)}-{key(self.tokenizing(side))}"

    def tokens(self, side: Side) -> str:
        return f"work/texts/{self.text_key(side)}/tokens"

    def parsing(self, side: Side = "source") -> Parsing:
        pair, files = self.pair, self.files(list(filter(is_local, self.pair.train)), side)
        settings, conllu = (
            (pair.parser, pair.trees) if side == "source" else (pair.target_parser, None)
        )
        assert settings is not None, "the target has no parser"
        return Parsing(
            self.languages.of(side),
            settings,
            self.text_key(side),
            files,
            pair.cleaning.max_length,
            conllu,
        )

    def aligner(self, order: str) -> AlignerSettings:
        settings = within(self.pair.alignment, AlignerSettings)
        return settings.model_copy(update={"diagonal": False}) if order == "seed" else settings

    @property
    def rounds(self) -> int:
        return 1 if self.pair.links else self.pair.preordering.rounds

    def final_order(self, system: str) -> str:
        preorderer = SYSTEMS[system].preorderer
        return f"{preorderer}-{self.rounds}" if preorderer else "original"

    def orders(self, order: str) -> Paths:
        return [] if order in ("original", "seed") else [self.merged(order, "orders")]

    def merged(self, order: str, name: str) -> str:
        """The orders or directions of the whole corpus, which may be made in shards."""
        shards = self.pair.shards
        return f"work/{self.name}/{order}/{name}" + (f"-from-{shards}" if shards > 1 else "")

    def links(self, order: str, heuristic: str | None = None) -> str:
        """By default, the links to extract phrases from."""
        if self.pair.links:
            return f"work/{self.name}/given-links"
        return f"work/{self.name}/{order}/links/{heuristic or self.pair.alignment.symmetrization}"

    def labels(self, preorderer: str, round_number: int) -> str:
        """The links that a round learns from. The first round's also judge every system."""
        alignment, preordering = self.pair.alignment, self.pair.preordering
        has_prior = alignment.diagonal and (
            alignment.program == "fast_align"
            or (alignment.program, alignment.model) == ("builtin", "fast_align")
        )
        first = "seed" if has_prior and not preordering.first_diagonal else "original"
        order = first if round_number == 1 else f"{preorderer}-{round_number - 1}"
        return self.links(order, preordering.symmetrization)

    def preorderer(self, name: str, round_number: int | str) -> str:
        """The folder of what a round has learnt, which may be another preorderer's too."""
        return f"work/{self.name}/{PREORDERERS[name].learns_as or name}-{round_number}/preorderer"

    def readable_rules(self) -> Paths:
        if "rules" not in self.pair.systems:
            return []
        return [f"{self.preorderer('rules', self.rounds)}/rules.txt"]

    def tree_inputs(self, side: Side = "source") -> dict[str, str]:
        return {"trees": self.parsing(side).trees, "rows": f"work/{self.name}/corpus/rows"}

    def preorderer_inputs(self, preorderer: str | None) -> dict[str, str]:
        return self.tree_inputs() if reads_trees(preorderer) else {}

    def tag_inputs(self, tags: Tags) -> dict[str, str]:
        return {"classes": f"work/{self.name}/classes"} if tags == "classes" else self.tree_inputs()

    def reorderer_inputs(self, system: str) -> dict[str, str]:
        """The parts that take a line to one order."""
        parts = {"text": f"work/{self.name}/corpus/text"}
        if preorderer := SYSTEMS[system].preorderer:
            parts["preorderer"] = self.preorderer(preorderer, self.rounds)
        if self.pair.needs_parser(system):
            parts["parser"] = self.parsing().parser
        return parts

    def pattern_inputs(self, system: str) -> dict[str, str]:
        if SYSTEMS[system].graph != "patterns":
            return {}
        return {"patterns": f"work/{self.name}/patterns", "table": self.table(system)}

    def graph_inputs(self, system: str) -> dict[str, str]:
        """The parts that take a line to the decoder's input."""
        classes = self.tag_inputs("classes") if self.pair.tags(system) == "classes" else {}
        return self.reorderer_inputs(system) | self.pattern_inputs(system) | classes

    def graph(self, system: str) -> GraphSettings:
        lattice = self.pair.lattice if SYSTEMS[system].graph == "lattice" else None
        return GraphSettings(lattice=lattice, tags=self.pair.tags(system))

    def table(self, system: str) -> str:
        return f"work/{self.name}/{self.final_order(system)}/{SYSTEMS[system].units}"

    def unit_links(self, order: str, units: Units) -> str:
        return self.links(order, "union" if units == "tuples" else None)

    def decoder_inputs(self, system: str) -> dict[str, str]:
        work, order = f"work/{self.name}", self.final_order(system)
        models = {
            "tuples": f"{work}/{order}/tuple-model-for-{SYSTEMS[system].units}",
            "target_tags": f"{work}/target-tags",
            "source_tags": f"{work}/{order}/source-tags-{self.pair.tags(system)}",
        }
        parts = {"text": f"{work}/corpus/text", "table": self.table(system), "lm": f"{work}/lm"}
        return parts | {name: models[name] for name in self.pair.models(system)}

    def limits(self, system: str) -> list[int]:
        return self.pair.decoding.distortion_limits.get(system, [SYSTEMS[system].distortion_limit])

    def search(self, limit: int | str, stack_size: int | str) -> SearchSettings:
        return SearchSettings(
            distortion_limit=int(limit),
            stack_size=int(stack_size),
            table_limit=self.pair.decoding.table_limit,
        )

    def tunings(self, system: str) -> Paths:
        return [
            f"work/{self.name}/tuning/{system}/limit-{limit}-run-{run + 1}.json"
            for limit, run in product(self.limits(system), range(self.pair.tuning.runs))
        ]

    def trials(self, folder: str) -> Paths:
        """A path for each test translation of the grid, in a folder with {pair} and {system}."""
        return [
            folder.format(pair=self.name, system=system)
            + f"/{test}/limit-{limit}-stack-{stack}-run-{run + 1}"
            for system in self.pair.systems
            for test in sorted(self.pair.test)
            for limit in self.limits(system)
            for stack in self.pair.decoding.stack_sizes
            for run in range(self.pair.tuning.runs)
        ]

    def crossings(self) -> Paths:
        """A preorderer is judged once, as the system that has its name."""
        preorderers = (SYSTEMS[system].preorderer for system in self.pair.systems)
        return [
            f"work/{self.name}/crossings/{data}/{system}.json"
            for data in ("held-out", "gold")[: 1 + bool(self.pair.gold)]
            for system in dict.fromkeys(["baseline", *filter(None, preorderers)])
        ]

    def provenance(self, system: str) -> dict[str, Any]:
        """The settings that shape a system's model, less the names of the user's files."""
        sections = {"source", "target", "cleaning", "alignment", "phrases", "lm", "tuning"}
        if preorderer := SYSTEMS[system].preorderer:
            sections |= {"preordering", "classes", PREORDERERS[preorderer].section}
        if self.pair.needs_parser(system):
            sections.add("parser")
        if graph := SYSTEMS[system].graph:
            sections.add(graph)
        if self.pair.models(system):
            sections |= {"ngrams", "classes", "target_parser"}
        return self.pair.model_dump(
            mode="json",
            include=sections | set(TextSettings.model_fields),
            exclude={
                "lm": {"arpa"},
                "alignment": {"executable"},
                "parser": {"treebank"},
                "target_parser": {"treebank"},
            },
        )

    def sources(self) -> Paths:
        """The files and downloads that models are learnt from."""
        pair = self.pair
        others = (*pair.monolingual, pair.lm.arpa, pair.links, pair.trees)
        return self.files([*pair.train, pair.dev]) + user_files(*others)


def user_files(*names: str | None) -> Paths:
    return [str(Path(name).expanduser()) for name in names if name]
