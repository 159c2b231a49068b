rule fetch_corpus:
    """Download a corpus, on the submitting host."""
    output:
        directory("work/steps/fetch_corpus/{name}"),
    log:
        "work/logs/fetch_corpus/{name}.log",
    localrule: True
    conda:
        CONDA
    threads: 1
    resources:
        **needs(),
    params:
        call=build.call,
    shell:
        "{params.call} > {log:q} 2>&1"


rule check_corpus:
    """Read corpora through, and refuse those that no costly step should be spent on."""
    input:
        downloads=made_by("fetch_corpus"),
    output:
        "work/steps/check_corpus/{name}.json",
    log:
        "work/logs/check_corpus/{name}.log",
    conda:
        CONDA
    threads: 1
    resources:
        **needs(mem_mb=(400, 0.3), minutes=(10, 0.02)),
    params:
        call=build.call,
    shell:
        "{params.call} > {log:q} 2>&1"


rule read_set:
    """Read a dev or test set, or hold one out of the training corpora."""
    input:
        downloads=made_by("fetch_corpus"),
        checks=build.checks,
    output:
        directory("work/steps/read_set/{name}"),
    log:
        "work/logs/read_set/{name}.log",
    conda:
        CONDA
    threads: 1
    resources:
        **needs(mem_mb=(300, 0.6), minutes=(10, 0.02)),
    params:
        call=build.call,
    shell:
        "{params.call} > {log:q} 2>&1"


rule tokenize:
    """Tokenize one side of the training corpora."""
    input:
        downloads=made_by("fetch_corpus"),
        checks=build.checks,
    output:
        directory("work/steps/tokenize/{name}"),
    log:
        "work/logs/tokenize/{name}.log",
    conda:
        CONDA
    threads: build.up_to(8)
    resources:
        **needs(mem_mb=(1500, 1), minutes=(10, 0.05)),
    params:
        call=build.call,
    shell:
        "{params.call} --threads {threads} > {log:q} 2>&1"


rule prepare:
    """Clean, mask and truecase a pair's training corpus."""
    input:
        tokens=made_by("tokenize", "merge_shards"),
        sets=made_by("read_set"),
        checks=build.checks,
    output:
        directory("work/steps/prepare/{name}"),
    log:
        "work/logs/prepare/{name}.log",
    conda:
        CONDA
    threads: 1
    resources:
        **needs(mem_mb=(400, 1), minutes=(10, 0.05)),
    params:
        call=build.call,
    shell:
        "{params.call} > {log:q} 2>&1"


rule prepare_monolingual:
    """Prepare more text for the language model or the student, or the dev set's references."""
    input:
        corpus=made_by("prepare"),
        sets=made_by("read_set"),
        checks=build.checks,
    output:
        directory("work/steps/prepare_monolingual/{name}"),
    log:
        "work/logs/prepare_monolingual/{name}.log",
    conda:
        CONDA
    threads: build.up_to(8)
    resources:
        **needs(mem_mb=(1500, 2), minutes=(10, 0.1)),
    params:
        call=build.call,
    shell:
        "{params.call} --threads {threads} > {log:q} 2>&1"
