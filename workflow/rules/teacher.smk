rule fetch_encoder:
    """Download or copy a pretrained encoder, on the submitting host and before any other work."""
    output:
        directory("work/steps/fetch_encoder/{name}"),
    log:
        "work/logs/fetch_encoder/{name}.log",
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


rule train_teacher:
    """Fine-tune the encoder on the links."""
    input:
        encoder=made_by("fetch_encoder"),
        corpus=made_by("prepare"),
        links=made_by("symmetrize", "import_links"),
        classes=made_by("induce_classes"),
        checks=build.checks,
    output:
        directory("work/steps/train_teacher/{name}"),
    log:
        "work/logs/train_teacher/{name}.log",
    conda:
        CONDA
    threads: build.own_threads
    resources:
        **needs(mem_mb=(2500, 3), minutes=(240, 0)),
    params:
        call=build.call,
    shell:
        "{params.call} --gpu > {log:q} 2>&1"


rule judge_source:
    """Have the teacher give its odds for the source text's word pairs."""
    input:
        teacher=made_by("train_teacher"),
        encoder=made_by("fetch_encoder"),
        corpus=made_by("prepare"),
        more=made_by("prepare_monolingual"),
        checks=build.checks,
    output:
        directory("work/steps/judge_source/{name}"),
    log:
        "work/logs/judge_source/{name}.log",
    conda:
        CONDA
    threads: build.up_to(8)
    resources:
        **needs(mem_mb=(2500, 3), minutes=(120, 0)),
    params:
        call=build.call,
    shell:
        "{params.call} --gpu --threads {threads} > {log:q} 2>&1"


rule train_student:
    """Train the contextual preorderer on the teacher's judgements."""
    input:
        judgements=made_by("judge_source"),
        corpus=made_by("prepare"),
        classes=made_by("induce_classes"),
        checks=build.checks,
    output:
        directory("work/steps/train_student/{name}"),
    log:
        "work/logs/train_student/{name}.log",
    conda:
        CONDA
    threads: build.own_threads
    resources:
        **needs(mem_mb=(2000, 1), minutes=(90, 0)),
    params:
        call=build.call,
    shell:
        "{params.call} --gpu > {log:q} 2>&1"
