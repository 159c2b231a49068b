"""The config's reference page, made from its schema."""

import json
from collections.abc import Iterator
from typing import Literal, get_args, get_origin

from pydantic import BaseModel
from pydantic.fields import FieldInfo

from preorder.config.schema import Pair
from preorder.corpus.settings import Corpus

_INTRODUCTION = """\
# Config

<!-- Made from the settings classes: python -m preorder.config.reference > docs/config.md -->

`config.yaml` lists language pairs under `pairs`. Any setting can be given at the top, for all
pairs, or inside one pair, which then overrides it key by key. `train`, `dev`, `test` and `parser`
are replaced whole. A [system](systems.md) can override most of them again.
Paths are taken from the folder in which Snakemake runs.

```yaml
systems: [baseline, neural]
pairs:
  en-ja:
    train: data/train
    dev: data/dev
    test: {in: data/test, mixed: ntrex/test}
    tuning: {runs: 3}
```

`snakemake --configfile other.yaml` uses that file in place of `config.yaml`. A job's threads,
memory and time are not settings: they change no result, and belong in a [profile](clusters.md).
"""


def reference_page() -> str:
    sections = [*_section("A pair", Pair), *_section("A corpus", Corpus)]
    return "\n".join([_INTRODUCTION, *sections])


def _section(title: str, settings: type[BaseModel], prefix: str = "") -> Iterator[str]:
    fields = sorted(settings.model_fields.items(), key=lambda item: not item[1].is_required())
    nested = {name: field.default for name, field in fields if isinstance(field.default, BaseModel)}
    rows = (_row(name, field) for name, field in fields if name not in nested)
    yield "\n".join(
        [f"## {title}", "", "| setting | default | meaning |", "|---|---|---|", *rows, ""]
    )
    for name, default in nested.items():
        yield from _section(f"`{prefix}{name}`", type(default), f"{prefix}{name}.")


def _default(name: str, field: FieldInfo) -> object:
    return list(field.default) if name == "systems" else field.default


def _row(name: str, field: FieldInfo) -> str:
    default = "" if field.is_required() else f"`{json.dumps(_default(name, field))}`"
    meaning = " ".join((field.description or "").split())
    if get_origin(field.annotation) is Literal:
        meaning += f" One of {', '.join(f'`{choice}`' for choice in get_args(field.annotation))}."
    return "| `{}` | {} | {} |".format(name, default.replace('"', ""), meaning.replace("|", "\\|"))


if __name__ == "__main__":
    print(reference_page(), end="")
