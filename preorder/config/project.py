"""All the pairs of a config, and the work that they share."""

from collections.abc import Callable, Mapping
from pathlib import Path

from preorder.config.plan import Paths, Plan, download_key, local, user_files
from preorder.config.schema import Pair
from preorder.core.errors import PreorderError
from preorder.core.files import read_lines
from preorder.corpus.checks import check
from preorder.corpus.exclusions import corpus_lines, refresh_exclusions
from preorder.corpus.languages import Side
from preorder.corpus.reading import is_local

_SIDES: tuple[Side, ...] = ("source", "target")


class Project:
    def __init__(self, pairs: Mapping[str, Pair]) -> None:
        self.plans = {name: Plan(name, pair) for name, pair in sorted(pairs.items())}
        plans = self.plans.values()
        # Any plan that has a key can say how the shared work of that key is done.
        self.texts = {plan.text_key(side): (plan, side) for plan in plans for side in _SIDES}
        parsings = [plan.parsing() for plan in plans]
        parsings += [plan.parsing("target") for plan in plans if plan.pair.target_parser]
        self.parsers = {parsing.parser_key: parsing for parsing in parsings}
        self.parses = {(parsing.text_key, parsing.parse_key): parsing for parsing in parsings}
        self.downloads = {
            download_key(corpus): corpus.model_copy(
                update={"path": None, "encoding": "utf-8", "references": []}
            )
            for plan in plans
            for corpus in (*plan.pair.train, *plan.sets.values())
        }

    def gather(self, paths: Callable[[Plan], Paths]) -> Paths:
        return [path for plan in self.plans.values() for path in paths(plan)]

    def refresh_exclusions(self) -> None:
        """List the sentences to keep out of training, touching no list unless it matters."""
        for name, plan in self.plans.items():
            sets = list(filter(is_local, plan.sets.values()))
            texts = {"corpus": corpus_lines(list(map(local, plan.pair.train)), plan.languages)}
            if files := user_files(*plan.pair.monolingual):
                texts["monolingual"] = (line for file in files for line in read_lines(Path(file)))
            for text, lines in texts.items():
                path = Path(f"work/{name}/exclusions/{text}.txt")
                refresh_exclusions(path, lines, sets, plan.languages)

    def check_corpora(self) -> None:
        """Read through the training corpora that have changed since they were last prepared."""
        found = []
        for name, plan in self.plans.items():
            train, prepared = (
                list(filter(is_local, plan.pair.train)),
                Path(f"work/{name}/corpus/rows"),
            )
            since = prepared.stat().st_mtime if prepared.exists() else 0
            if any(Path(file).stat().st_mtime >= since for file in plan.files(train)):
                try:
                    check(train, [], plan.languages)
                except PreorderError as error:
                    found.append(str(error))
        if found:
            raise PreorderError("\n".join(found))
