rule extract_patterns:
    """Find the sequences of tags that are often reordered."""
    input:
        unpack(lambda w: plan(w).tag_inputs(pair(w).source_tags)),
        source="work/{pair}/corpus/source",
        links=lambda w: plan(w).links("original", "union"),
    output:
        directory("work/{pair}/patterns"),
    log:
        "work/logs/extract_patterns/{pair}.log",
    conda:
        CONDA
    threads: 1
    resources:
        **needs(mem_mb=(2500, 4), minutes=(10, 0.01)),
    params:
        **step(
            "extract-patterns",
            lambda w: {"tags": pair(w).source_tags, "settings": pair(w).patterns},
        ),
    shell:
        "{params.call} 2>&1 | tee {log:q}"


rule train_tuples:
    """Estimate the n-gram model of tuples."""
    input:
        source="work/{pair}/corpus/source",
        target="work/{pair}/corpus/target",
        links=lambda w: plan(w).unit_links(w.order, w.units),
        order=lambda w: plan(w).orders(w.order),
    output:
        directory("work/{pair}/{order}/tuple-model-for-{units}"),
    log:
        "work/logs/train_tuples/{pair}/{order}-{units}.log",
    conda:
        CONDA
    threads: 4
    resources:
        **needs(mem_mb=(600, 20), minutes=(10, 0.05)),
    params:
        **step("train-tuples", lambda w: ngram_options(pair(w).ngrams.tuple_order)),
    shell:
        "{params.call} --threads {threads} 2>&1 | tee {log:q}"


rule train_target_tags:
    """Estimate the n-gram model of the target's tags or classes."""
    input:
        unpack(lambda w: plan(w).tree_inputs("target") if pair(w).target_parser else {}),
        target="work/{pair}/corpus/target",
    output:
        directory("work/{pair}/target-tags"),
    log:
        "work/logs/train_target_tags/{pair}.log",
    conda:
        CONDA
    threads: 1
    resources:
        **needs(mem_mb=(600, 25), minutes=(10, 0.05)),
    params:
        **step(
            "train-target-tags",
            lambda w: ngram_options(pair(w).ngrams.target_tag_order)
            | {"classes": pair(w).classes},
        ),
    shell:
        "{params.call} 2>&1 | tee {log:q}"


rule train_source_tags:
    """Estimate the n-gram model of the source's tags in the target's order."""
    input:
        unpack(lambda w: plan(w).tag_inputs(w.tags)),
        source="work/{pair}/corpus/source",
        links=lambda w: plan(w).links(w.order, "union"),
    output:
        directory("work/{pair}/{order}/source-tags-{tags}"),
    log:
        "work/logs/train_source_tags/{pair}/{order}-{tags}.log",
    conda:
        CONDA
    threads: 1
    resources:
        **needs(mem_mb=(600, 20), minutes=(10, 0.05)),
    params:
        **step(
            "train-source-tags",
            lambda w: ngram_options(pair(w).ngrams.source_tag_order)
            | {"tags": w.tags},
        ),
    shell:
        "{params.call} 2>&1 | tee {log:q}"
