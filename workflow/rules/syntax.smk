rule fetch_parser:
    """Download or copy a parser, once for all pairs and on the submitting host."""
    input:
        reads=parser_files,
    output:
        directory("work/parsers/fetched/{key}"),
    log:
        "work/logs/fetch_parser/{key}.log",
    localrule: True
    conda:
        CONDA
    threads: 1
    resources:
        **needs(mem_mb=(2000, 0)),
    params:
        **step("fetch-parser", parser_options),
    shell:
        "{params.call} 2>&1 | tee {log:q}"


rule train_parser:
    """Train a compact parser from a treebank."""
    input:
        reads=parser_files,
    output:
        directory("work/parsers/trained/{key}"),
    log:
        "work/logs/train_parser/{key}.log",
    conda:
        CONDA
    threads: lambda w: project.parsers[w.key].settings.training.threads
    resources:
        **needs(mem_mb=(2500, 30), minutes=(30, 8)),
    params:
        **step("train-parser", parser_options),
    shell:
        "{params.call} --gpu 2>&1 | tee {log:q}"


rule parse:
    """Parse a shard of a text."""
    input:
        tokens="work/texts/{text}/tokens",
        parser=lambda w: project.parses[w.text, w.parse].parser,
    output:
        temp(directory("work/texts/{text}/shards-{parse}/{shard}-of-{shards}")),
    log:
        "work/logs/parse/{text}/{parse}-{shard}-of-{shards}.log",
    conda:
        CONDA
    threads: 8
    resources:
        **needs(mem_mb=(1500, 4), minutes=(60, 0.5)),
    params:
        **step("parse", parse_options),
    shell:
        "{params.call} --gpu --threads {threads} 2>&1 | tee {log:q}"


rule merge_trees:
    """Join the parsed shards."""
    input:
        shards=shards,
    output:
        directory("work/texts/{text}/parsed-{parse}"),
    log:
        "work/logs/merge_trees/{text}/{parse}.log",
    conda:
        CONDA
    threads: 1
    resources:
        **needs(mem_mb=(400, 3)),
    params:
        **step("merge-shards"),
    shell:
        "{params.call} 2>&1 | tee {log:q}"


rule import_trees:
    """Take the user's own trees of a source text."""
    input:
        conllu=lambda w: user_files(project.parses[w.text, w.parse].conllu),
        tokens="work/texts/{text}/tokens",
    output:
        directory("work/texts/{text}/given-{parse}"),
    log:
        "work/logs/import_trees/{text}/{parse}.log",
    conda:
        CONDA
    threads: 1
    resources:
        **needs(mem_mb=(500, 8), minutes=(10, 0.05)),
    params:
        **step("import-trees"),
    shell:
        "{params.call} 2>&1 | tee {log:q}"
