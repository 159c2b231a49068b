rule train_lm:
    """Estimate a language model of the target."""
    input:
        texts=made_by("prepare", "prepare_monolingual"),
        checks=build.checks,
    output:
        directory("work/steps/train_lm/{name}"),
    log:
        "work/logs/train_lm/{name}.log",
    conda:
        CONDA
    threads: build.up_to(4)
    resources:
        **needs(mem_mb=(500, 4), minutes=(10, 0.05)),
    params:
        call=build.call,
    shell:
        "{params.call} --threads {threads} > {log:q} 2>&1"
