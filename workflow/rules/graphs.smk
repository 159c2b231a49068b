rule extract_patterns:
    """Find the sequences of tags that are often reordered."""
    input:
        corpus=made_by("prepare"),
        tags=made_by("parse", "import_trees", "merge_shards", "induce_classes"),
        links=made_by("symmetrize", "import_links"),
        checks=build.checks,
    output:
        directory("work/steps/extract_patterns/{name}"),
    log:
        "work/logs/extract_patterns/{name}.log",
    conda:
        CONDA
    threads: 1
    resources:
        **needs(mem_mb=(2500, 4), minutes=(10, 0.01)),
    params:
        call=build.call,
    shell:
        "{params.call} > {log:q} 2>&1"


rule train_tuples:
    """Estimate the n-gram model of tuples."""
    input:
        corpus=made_by("prepare"),
        links=made_by("symmetrize", "import_links"),
        orders=made_by("reorder_corpus", "merge_shards"),
        checks=build.checks,
    output:
        directory("work/steps/train_tuples/{name}"),
    log:
        "work/logs/train_tuples/{name}.log",
    conda:
        CONDA
    threads: build.up_to(4)
    resources:
        **needs(mem_mb=(400, 8), minutes=(10, 0.05)),
    params:
        call=build.call,
    shell:
        "{params.call} --threads {threads} > {log:q} 2>&1"


rule train_target_tags:
    """Estimate the n-gram model of the target's tags or classes."""
    input:
        text=made_by("prepare", "prepare_monolingual"),
        trees=made_by("parse", "merge_shards"),
        checks=build.checks,
    output:
        directory("work/steps/train_target_tags/{name}"),
    log:
        "work/logs/train_target_tags/{name}.log",
    conda:
        CONDA
    threads: 1
    resources:
        **needs(mem_mb=(400, 3), minutes=(10, 0.05)),
    params:
        call=build.call,
    shell:
        "{params.call} > {log:q} 2>&1"


rule train_source_tags:
    """Estimate the n-gram model of the source's tags in the target's order."""
    input:
        corpus=made_by("prepare"),
        tags=made_by("parse", "import_trees", "merge_shards", "induce_classes"),
        links=made_by("symmetrize", "import_links"),
        checks=build.checks,
    output:
        directory("work/steps/train_source_tags/{name}"),
    log:
        "work/logs/train_source_tags/{name}.log",
    conda:
        CONDA
    threads: 1
    resources:
        **needs(mem_mb=(400, 1), minutes=(10, 0.05)),
    params:
        call=build.call,
    shell:
        "{params.call} > {log:q} 2>&1"
