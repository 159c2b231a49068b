rule induce_classes:
    """Group the source's words into classes."""
    input:
        text="work/{pair}/corpus/source",
    output:
        directory("work/{pair}/classes"),
    log:
        "work/logs/induce_classes/{pair}.log",
    conda:
        CONDA
    threads: 1
    resources:
        **needs(mem_mb=(500, 15), minutes=(10, 0.05)),
    params:
        **step("induce-classes", lambda w: {"settings": pair(w).classes}),
    shell:
        "{params.call} 2>&1 | tee {log:q}"


rule label_samples:
    """Label pairs of siblings from the last round's links."""
    input:
        unpack(corpus_inputs),
        classes="work/{pair}/classes",
    output:
        directory("work/{pair}/{preorderer}-{round}/samples"),
    log:
        "work/logs/label_samples/{pair}/{preorderer}-{round}.log",
    conda:
        CONDA
    threads: 4
    resources:
        **needs(mem_mb=(1500, 6), minutes=(10, 0.05)),
    params:
        **step(
            "label-samples",
            lambda w: {"settings": training_options(w)["settings"].samples},
        ),
    shell:
        "{params.call} --threads {threads} 2>&1 | tee {log:q}"


rule train_preorderer:
    """Learn word order from the last round's links."""
    input:
        unpack(training_inputs),
    output:
        directory("work/{pair}/{preorderer}-{round}/preorderer"),
    log:
        "work/logs/train_preorderer/{pair}/{preorderer}-{round}.log",
    conda:
        CONDA
    threads: 4
    resources:
        **needs(mem_mb=(2000, 6), minutes=(90, 0.05)),
    params:
        **step("train-preorderer", training_options),
    shell:
        "{params.call} --gpu --threads {threads} 2>&1 | tee {log:q}"


rule reorder_corpus:
    """Preorder the training corpus."""
    input:
        unpack(lambda w: plan(w).preorderer_inputs(w.preorderer)),
        source="work/{pair}/corpus/source",
        preorderer=lambda w: plan(w).preorderer(w.preorderer, w.round),
    output:
        directory("work/{pair}/{preorderer}-{round}/orders{part}"),
    log:
        "work/logs/reorder_corpus/{pair}/{preorderer}-{round}{part}.log",
    conda:
        CONDA
    threads: 16
    resources:
        **needs(mem_mb=(700, 4), minutes=(15, 0.1)),
    params:
        **step(
            "reorder-corpus",
            lambda w: {
                "name": w.preorderer,
                "code": [PREORDERERS[w.preorderer].module],
            }
            | shard_options(w),
        ),
    shell:
        "{params.call} --threads {threads} 2>&1 | tee {log:q}"


rule reorder_set:
    """Parse and preorder a dev or test set."""
    input:
        unpack(lambda w: plan(w).graph_inputs(w.system)),
        sentences="work/{pair}/sets/{set}",
    output:
        directory("work/{pair}/graphs/{system}/{set}"),
    log:
        "work/logs/reorder_set/{pair}/{system}-{set}.log",
    conda:
        CONDA
    threads: 4
    resources:
        **needs(mem_mb=(1000, 4), minutes=(20, 0)),
    params:
        **step("reorder-set", graph_options),
    shell:
        "{params.call} --threads {threads} 2>&1 | tee {log:q}"


rule write_corpus:
    """Write a system's preordered corpus and links as plain text."""
    input:
        source=lambda w: plan(w).tokens("source"),
        target=lambda w: plan(w).tokens("target"),
        rows="work/{pair}/corpus/rows",
        links=lambda w: plan(w).links(plan(w).final_order(w.system)),
        order=lambda w: plan(w).orders(plan(w).final_order(w.system)),
    output:
        directory("results/{pair}/{system}/corpus"),
    log:
        "work/logs/write_corpus/{pair}/{system}.log",
    conda:
        CONDA
    threads: 1
    resources:
        **needs(mem_mb=(500, 6), minutes=(10, 0.02)),
    params:
        **step("write-corpus"),
    shell:
        "{params.call} 2>&1 | tee {log:q}"
