# The options of the steps that take more than a line to say.

from preorder.core.storage import checksum
from preorder.tune.settings import MertSettings


def tokenized_files(plan, side):
    return plan.files(plan.pair.train, side)


def tokenize_options(plan, side):
    return plan.tokenizing(side) | {"code": [tokenizer_module(plan.languages.of(side))]}


def parser_files(wildcards):
    """The shipped parser is left out, so that moving or reinstalling the package reruns nothing."""
    files = parser_sources.input_files(project.parsers[wildcards.key].settings)
    return [file for file in files if PACKAGE not in file.parents]


def parser_options(wildcards):
    parsing = project.parsers[wildcards.key]
    shipped = set(parser_sources.input_files(parsing.settings)) - set(
        parser_files(wildcards)
    )
    data = "".join(map(checksum, shipped))
    return {"language": parsing.language, "settings": parsing.settings, "data": data}


def parse_options(wildcards):
    parsing = project.parses[wildcards.text, wildcards.parse]
    return {
        "shard": wildcards.shard,
        "shards": wildcards.shards,
        "max_length": parsing.max_length,
        "code": parser_sources.code_modules(parsing.settings),
    }


def shards(wildcards):
    count = project.parses[wildcards.text, wildcards.parse].shard_count
    return expand(rules.parse.output[0], shard=range(count), shards=count, **wildcards)


def shard_options(wildcards):
    return dict(zip(("shard", "shards"), re.findall(r"\d+", wildcards.part)))


def previous_round(wildcards):
    earlier = int(wildcards.round) - 1
    return (
        [plan(wildcards).preorderer(wildcards.preorderer, earlier)] if earlier else []
    )


def corpus_inputs(wildcards):
    return plan(wildcards).preorderer_inputs(wildcards.preorderer) | {
        "source": f"work/{wildcards.pair}/corpus/source",
        "links": plan(wildcards).labels(wildcards.preorderer, int(wildcards.round)),
    }


def training_inputs(wildcards):
    kind = PREORDERERS[wildcards.preorderer]
    if kind.reads_samples:
        return {"samples": rules.label_samples.output[0].format(**wildcards)}
    return corpus_inputs(wildcards) | {
        "classes": [f"work/{wildcards.pair}/classes"] if kind.reads_classes else [],
        "previous": previous_round(wildcards) if kind.reads_previous else [],
    }


def training_options(wildcards):
    kind = PREORDERERS[wildcards.preorderer]
    settings = getattr(pair(wildcards), kind.section)
    return {"name": wildcards.preorderer, "settings": settings, "code": [kind.trainer]}


def reorderer_options(wildcards):
    system = SYSTEMS[wildcards.system]
    code = [tokenizer_module(pair(wildcards).source)]
    if system.preorderer:
        code.append(PREORDERERS[system.preorderer].module)
    if pair(wildcards).needs_parser(wildcards.system):
        code += parser_sources.code_modules(pair(wildcards).parser)
    return {"name": system.preorderer, "code": code}


def graph_options(wildcards):
    return reorderer_options(wildcards) | {
        "graph": plan(wildcards).graph(wildcards.system)
    }


def ngram_options(order):
    return {"settings": {"order": order}}


def gold_options(wildcards):
    return reorderer_options(wildcards) | {
        "aligner": plan(wildcards).aligner("original"),
        "heuristic": pair(wildcards).alignment.symmetrization,
        "pair": wildcards.pair,
        "system": wildcards.system,
    }


def tuning_options(wildcards):
    tuning = pair(wildcards).tuning
    return {
        "pair": wildcards.pair,
        "system": wildcards.system,
        "run": wildcards.run,
        "search": plan(wildcards).search(wildcards.limit, tuning.stack_size),
        "settings": steps.within(tuning, MertSettings),
        "code": list(map(tokenizer_module, plan(wildcards).languages)),
    }


def bundle_options(wildcards):
    its_plan, system = plan(wildcards), wildcards.system
    stack_size = its_plan.pair.decoding.stack_sizes[0]
    return {
        "name": SYSTEMS[system].preorderer,
        "graph": its_plan.graph(system),
        "search": its_plan.search(its_plan.limits(system)[0], stack_size),
        "settings": its_plan.provenance(system),
    }


def report_options(wildcards):
    return {
        "results": "results",
        "logs": "work/logs",
        "rules": project.gather(lambda plan: plan.readable_rules()),
        "data": "".join(map(checksum, sorted(PACKAGE.glob("report/templates/*")))),
    }
