rule fetch_parser:
    """Download or copy a parser, on the submitting host and before any other work."""
    output:
        directory("work/steps/fetch_parser/{name}"),
    log:
        "work/logs/fetch_parser/{name}.log",
    localrule: True
    conda:
        CONDA
    threads: 1
    resources:
        **needs(mem_mb=(2000, 0)),
    params:
        call=build.call,
    shell:
        "{params.call} > {log:q} 2>&1"


rule train_parser:
    """Train a compact parser from a treebank."""
    input:
        checks=build.checks,
    output:
        directory("work/steps/train_parser/{name}"),
    log:
        "work/logs/train_parser/{name}.log",
    conda:
        CONDA
    threads: lambda w: build.job(w).options["settings"]["training"]["threads"]
    resources:
        **needs(mem_mb=(2500, 30), minutes=(30, 8)),
    params:
        call=build.call,
    shell:
        "{params.call} --gpu > {log:q} 2>&1"


rule parse:
    """Parse a text, or a shard of a large one."""
    input:
        tokens=made_by("tokenize", "merge_shards"),
        parser=made_by("fetch_parser", "train_parser"),
        checks=build.checks,
    output:
        directory("work/steps/parse/{name}"),
    log:
        "work/logs/parse/{name}.log",
    conda:
        CONDA
    threads: build.up_to(8)
    resources:
        **needs(mem_mb=(1500, 4), minutes=(60, 0.5)),
    params:
        call=build.call,
    shell:
        "{params.call} --gpu --threads {threads} > {log:q} 2>&1"


rule import_trees:
    """Take the user's own trees of a source text."""
    input:
        tokens=made_by("tokenize", "merge_shards"),
        checks=build.checks,
    output:
        directory("work/steps/import_trees/{name}"),
    log:
        "work/logs/import_trees/{name}.log",
    conda:
        CONDA
    threads: 1
    resources:
        **needs(mem_mb=(500, 8), minutes=(10, 0.05)),
    params:
        call=build.call,
    shell:
        "{params.call} > {log:q} 2>&1"
