rule extract:
    """Build the phrase and reordering tables."""
    input:
        source="work/{pair}/corpus/source",
        target="work/{pair}/corpus/target",
        links=lambda w: plan(w).unit_links(w.order, w.units),
        order=lambda w: plan(w).orders(w.order),
    output:
        directory("work/{pair}/{order}/{units}"),
    log:
        "work/logs/extract/{pair}/{order}-{units}.log",
    conda:
        CONDA
    threads: 16
    resources:
        **needs(mem_mb=(1500, 12), minutes=(15, 0.1)),
    params:
        **step("extract", lambda w: {"units": w.units, "settings": pair(w).phrases}),
    shell:
        "{params.call} --threads {threads} 2>&1 | tee {log:q}"


rule train_lm:
    """Estimate the target's language model."""
    input:
        texts=lambda w: [f"work/{w.pair}/corpus/target"]
        + [f"work/{w.pair}/monolingual"] * bool(pair(w).monolingual),
        reads=lambda w: user_files(pair(w).lm.arpa),
    output:
        directory("work/{pair}/lm"),
    log:
        "work/logs/train_lm/{pair}.log",
    conda:
        CONDA
    threads: 4
    resources:
        **needs(mem_mb=(600, 45), minutes=(10, 0.05)),
    params:
        **step("train-lm", lambda w: {"settings": pair(w).lm}),
    shell:
        "{params.call} --threads {threads} 2>&1 | tee {log:q}"


rule tune:
    """Tune a system's weights for one distortion limit."""
    input:
        unpack(lambda w: plan(w).decoder_inputs(w.system)),
        sentences="work/{pair}/sets/dev",
        graphs="work/{pair}/graphs/{system}/dev",
    output:
        "work/{pair}/tuning/{system}/limit-{limit}-run-{run}.json",
    log:
        "work/logs/tune/{pair}/{system}-limit-{limit}-run-{run}.log",
    conda:
        CONDA
    threads: 8
    resources:
        **needs(mem_mb=(1500, 1), minutes=(60, 0)),
    params:
        **step("tune", tuning_options),
    shell:
        "{params.call} --threads {threads} 2>&1 | tee {log:q}"


rule bundle:
    """Gather a system's parts into its model folder."""
    input:
        unpack(
            lambda w: plan(w).decoder_inputs(w.system) | plan(w).graph_inputs(w.system)
        ),
        tunings=lambda w: plan(w).tunings(w.system),
        corpora=lambda w: plan(w).sources(),
    output:
        directory("results/{pair}/{system}/model"),
    log:
        "work/logs/bundle/{pair}/{system}.log",
    conda:
        CONDA
    threads: 1
    resources:
        **needs(mem_mb=(300, 0), minutes=(10, 0.002)),
    params:
        **step("bundle", bundle_options),
    shell:
        "{params.call} 2>&1 | tee {log:q}"
