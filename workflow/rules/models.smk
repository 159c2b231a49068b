rule extract:
    """Index the aligned corpus, and extract its frequent phrases."""
    input:
        corpus=made_by("prepare", "prepare_monolingual"),
        links=made_by("symmetrize", "import_links"),
        orders=made_by("reorder_corpus", "merge_shards"),
        checks=build.checks,
    output:
        directory("work/steps/extract/{name}"),
    log:
        "work/logs/extract/{name}.log",
    conda:
        CONDA
    threads: build.up_to(16)
    resources:
        **needs(mem_mb=(1500, 12), minutes=(15, 0.1)),
    params:
        call=build.call,
    shell:
        "{params.call} --threads {threads} > {log:q} 2>&1"


rule train_guesser:
    """Learn from an index how to guess the words that it lacks."""
    input:
        table=made_by("extract"),
        checks=build.checks,
    output:
        directory("work/steps/train_guesser/{name}"),
    log:
        "work/logs/train_guesser/{name}.log",
    conda:
        CONDA
    threads: 1
    resources:
        **needs(mem_mb=(1500, 1), minutes=(10, 0)),
    params:
        call=build.call,
    shell:
        "{params.call} > {log:q} 2>&1"


rule train_joint:
    """Train the network that rescores translations."""
    input:
        corpus=made_by("prepare"),
        links=made_by("symmetrize", "import_links"),
        orders=made_by("reorder_corpus", "merge_shards"),
        classes=made_by("induce_classes"),
        checks=build.checks,
    output:
        directory("work/steps/train_joint/{name}"),
    log:
        "work/logs/train_joint/{name}.log",
    conda:
        CONDA
    threads: build.own_threads
    resources:
        **needs(mem_mb=(2000, 0.5), minutes=(180, 0)),
    params:
        call=build.call,
    shell:
        "{params.call} --gpu > {log:q} 2>&1"


rule tune:
    """Tune a system's weights for one distortion limit."""
    input:
        sentences=made_by("read_set"),
        graphs=made_by("reorder_set"),
        corpus=made_by("prepare"),
        table=made_by("extract", "train_guesser"),
        ngrams=made_by(
            "train_lm", "train_tuples", "train_target_tags", "train_source_tags"
        ),
        joint=made_by("train_joint"),
        searched=made_by("tune"),
        checks=build.checks,
    output:
        "work/steps/tune/{name}.json",
    log:
        "work/logs/tune/{name}.log",
    conda:
        CONDA
    threads: build.up_to(8)
    resources:
        **needs(mem_mb=(1500, 1), minutes=(60, 0)),
    params:
        call=build.call,
    shell:
        "{params.call} --threads {threads} > {log:q} 2>&1"


rule calibrate:
    """Fit a system's confidence, and the bonus of its near matches."""
    input:
        sentences=made_by("read_set"),
        graphs=made_by("reorder_set"),
        corpus=made_by("prepare"),
        table=made_by("extract", "train_guesser"),
        ngrams=made_by(
            "train_lm", "train_tuples", "train_target_tags", "train_source_tags"
        ),
        joint=made_by("train_joint"),
        weights=made_by("tune"),
        checks=build.checks,
    output:
        "work/steps/calibrate/{name}.json",
    log:
        "work/logs/calibrate/{name}.log",
    conda:
        CONDA
    threads: build.up_to(8)
    resources:
        **needs(mem_mb=(1500, 1), minutes=(20, 0)),
    params:
        call=build.call,
    shell:
        "{params.call} --threads {threads} > {log:q} 2>&1"


rule remember:
    """Store a pair's training corpora as a translation memory."""
    input:
        downloads=made_by("fetch_corpus"),
        sets=made_by("read_set"),
        checks=build.checks,
    output:
        directory("work/steps/remember/{name}"),
    log:
        "work/logs/remember/{name}.log",
    conda:
        CONDA
    threads: 1
    resources:
        **needs(mem_mb=(800, 0), minutes=(10, 0.02)),
    params:
        call=build.call,
    shell:
        "{params.call} > {log:q} 2>&1"


rule bundle:
    """Write results/<pair>/<system>/model."""
    input:
        corpus=made_by("prepare"),
        parser=made_by("fetch_parser", "train_parser"),
        preorderer=made_by("train_preorderer", "train_student"),
        patterns=made_by("extract_patterns", "induce_classes"),
        table=made_by("extract", "train_guesser"),
        ngrams=made_by(
            "train_lm", "train_tuples", "train_target_tags", "train_source_tags"
        ),
        joint=made_by("train_joint"),
        weights=made_by("tune", "calibrate"),
        memory=made_by("remember"),
        checks=build.checks,
    output:
        "results/.receipts/bundle/{name}",
    log:
        "work/logs/bundle/{name}.log",
    conda:
        CONDA
    threads: 1
    resources:
        **needs(mem_mb=(700, 0), minutes=(10, 0.002)),
    params:
        call=build.call,
    shell:
        "{params.call} > {log:q} 2>&1"
