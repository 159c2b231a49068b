rule align:
    """Align the corpus in both directions, with its source in one order."""
    input:
        source="work/{pair}/corpus/source",
        target="work/{pair}/corpus/target",
        order=lambda w: plan(w).orders(w.order),
    output:
        directory("work/{pair}/{order}/directions{part}"),
    log:
        "work/logs/align/{pair}/{order}{part}.log",
    conda:
        CONDA
    threads: 16
    resources:
        **needs(mem_mb=(700, 20), minutes=(15, 0.1)),
    params:
        **step(
            "align",
            lambda w: {"settings": plan(w).aligner(w.order)} | shard_options(w),
        ),
    shell:
        "{params.call} --threads {threads} 2>&1 | tee {log:q}"


rule merge_shards:
    """Join the shards of an alignment, or of the corpus's orders."""
    input:
        shards=lambda w: expand(
            "work/{pair}/{order}/{name}-{shard}-of-{shards}",
            shard=range(int(w.shards)),
            **w,
        ),
    output:
        directory("work/{pair}/{order}/{name,orders|directions}-from-{shards}"),
    log:
        "work/logs/merge_shards/{pair}/{order}-{name}-from-{shards}.log",
    conda:
        CONDA
    threads: 1
    resources:
        **needs(mem_mb=(400, 3)),
    params:
        **step("merge-shards"),
    shell:
        "{params.call} 2>&1 | tee {log:q}"


rule symmetrize:
    """Merge the two directions into links."""
    input:
        directions=lambda w: plan(w).merged(w.order, "directions"),
        order=lambda w: plan(w).orders(w.order),
    output:
        directory("work/{pair}/{order}/links/{key}"),
    log:
        "work/logs/symmetrize/{pair}/{order}-{key}.log",
    conda:
        CONDA
    threads: 4
    resources:
        **needs(mem_mb=(500, 12), minutes=(10, 0.02)),
    params:
        **step("symmetrize", lambda w: {"heuristic": w.key}),
    shell:
        "{params.call} --threads {threads} 2>&1 | tee {log:q}"


rule import_links:
    """Take the user's own alignment."""
    input:
        links=lambda w: user_files(pair(w).links),
        source=lambda w: plan(w).tokens("source"),
        target=lambda w: plan(w).tokens("target"),
        rows="work/{pair}/corpus/rows",
    output:
        directory("work/{pair}/given-links"),
    log:
        "work/logs/import_links/{pair}.log",
    conda:
        CONDA
    threads: 1
    resources:
        **needs(mem_mb=(500, 10), minutes=(10, 0.05)),
    params:
        **step("import-links"),
    shell:
        "{params.call} 2>&1 | tee {log:q}"
