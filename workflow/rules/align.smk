rule align:
    """Align the corpus in both directions, with its source as it is or preordered."""
    input:
        corpus=made_by("prepare"),
        orders=made_by("reorder_corpus", "merge_shards"),
        checks=build.checks,
    output:
        directory("work/steps/align/{name}"),
    log:
        "work/logs/align/{name}.log",
    conda:
        CONDA
    threads: build.up_to(16)
    resources:
        **needs(mem_mb=(400, 0.5), minutes=(15, 0.1), block_mb=220),
    params:
        call=build.call,
    shell:
        "{params.call} --threads {threads} > {log:q} 2>&1"


rule merge_shards:
    """Join the shards of the corpus's tokens, trees, alignment or orders."""
    input:
        shards=made_by("tokenize", "parse", "align", "reorder_corpus"),
        checks=build.checks,
    output:
        directory("work/steps/merge_shards/{name}"),
    log:
        "work/logs/merge_shards/{name}.log",
    conda:
        CONDA
    threads: 1
    resources:
        **needs(mem_mb=(400, 1)),
    params:
        call=build.call,
    shell:
        "{params.call} > {log:q} 2>&1"


rule symmetrize:
    """Merge the two directions into links."""
    input:
        directions=made_by("align", "merge_shards"),
        orders=made_by("reorder_corpus"),
        checks=build.checks,
    output:
        directory("work/steps/symmetrize/{name}"),
    log:
        "work/logs/symmetrize/{name}.log",
    conda:
        CONDA
    threads: build.up_to(4)
    resources:
        **needs(mem_mb=(400, 0.3), minutes=(10, 0.02)),
    params:
        call=build.call,
    shell:
        "{params.call} --threads {threads} > {log:q} 2>&1"


rule import_links:
    """Take the user's own alignment."""
    input:
        tokens=made_by("tokenize", "merge_shards"),
        corpus=made_by("prepare"),
        checks=build.checks,
    output:
        directory("work/steps/import_links/{name}"),
    log:
        "work/logs/import_links/{name}.log",
    conda:
        CONDA
    threads: 1
    resources:
        **needs(mem_mb=(500, 10), minutes=(10, 0.05)),
    params:
        call=build.call,
    shell:
        "{params.call} > {log:q} 2>&1"
