rule translate_set:
    """Translate a test set with one tuning run's weights."""
    input:
        sentences=made_by("read_set"),
        graphs=made_by("reorder_set"),
        corpus=made_by("prepare"),
        table=made_by("extract", "train_guesser"),
        ngrams=made_by(
            "train_lm", "train_tuples", "train_target_tags", "train_source_tags"
        ),
        joint=made_by("train_joint"),
        patterns=made_by("extract_patterns"),
        weights=made_by("tune"),
        checks=build.checks,
    output:
        directory("work/steps/translate_set/{name}"),
    log:
        "work/logs/translate_set/{name}.log",
    group:
        "test"
    conda:
        CONDA
    threads: build.up_to(8)
    resources:
        **needs(mem_mb=(700, 1), minutes=(30, 0)),
    params:
        call=build.call,
    shell:
        "{params.call} --threads {threads} > {log:q} 2>&1"


rule import_translation:
    """Take another tool's translation of a test set."""
    input:
        sentences=made_by("read_set"),
    output:
        directory("work/steps/import_translation/{name}"),
    log:
        "work/logs/import_translation/{name}.log",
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


rule score:
    """Score a translation against its untouched references."""
    input:
        translation=made_by("translate_set", "import_translation"),
        references=made_by("read_set"),
        checks=build.checks,
    output:
        directory("work/steps/score/{name}"),
    log:
        "work/logs/score/{name}.log",
    group:
        "test"
    conda:
        CONDA
    threads: 1
    resources:
        **needs(),
    params:
        call=build.call,
    shell:
        "{params.call} > {log:q} 2>&1"


rule count_crossings:
    """Count an order's crossings on held-out pairs, by the pair's first links."""
    input:
        corpus=made_by("prepare"),
        trees=made_by("parse", "import_trees", "merge_shards"),
        links=made_by("symmetrize", "import_links"),
        orders=made_by("reorder_corpus"),
        checks=build.checks,
    output:
        "work/steps/count_crossings/{name}.json",
    log:
        "work/logs/count_crossings/{name}.log",
    conda:
        CONDA
    threads: 1
    resources:
        **needs(mem_mb=(400, 0.3)),
    params:
        call=build.call,
    shell:
        "{params.call} > {log:q} 2>&1"


rule judge_gold:
    """Count an order's crossings, and its alignment's errors, on gold links."""
    input:
        gold=made_by("read_set"),
        corpus=made_by("prepare"),
        parser=made_by("fetch_parser", "train_parser"),
        preorderer=made_by("train_preorderer", "train_student"),
        orders=made_by("reorder_corpus", "merge_shards"),
        checks=build.checks,
    output:
        "work/steps/judge_gold/{name}.json",
    log:
        "work/logs/judge_gold/{name}.log",
    conda:
        CONDA
    threads: build.up_to(16)
    resources:
        **needs(mem_mb=(1000, 20), minutes=(15, 0.1)),
    params:
        call=build.call,
    shell:
        "{params.call} --threads {threads} > {log:q} 2>&1"


rule publish_translations:
    """Write results/<pair>/<system>/translations."""
    input:
        translations=made_by("translate_set"),
        checks=build.checks,
    output:
        "results/.receipts/publish_translations/{name}",
    log:
        "work/logs/publish_translations/{name}.log",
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


rule summarize:
    """Write the tables in results/."""
    input:
        translations=made_by("translate_set", "import_translation"),
        scores=made_by("score"),
        crossings=made_by("count_crossings", "judge_gold"),
        checks=build.checks,
    output:
        "results/.receipts/summarize/{name}",
    log:
        "work/logs/summarize/{name}.log",
    localrule: True
    conda:
        CONDA
    threads: 1
    resources:
        **needs(mem_mb=(1000, 4)),
    params:
        call=build.call,
    shell:
        "{params.call} > {log:q} 2>&1"


rule report:
    """Write results/report.html, and tables for a paper."""
    input:
        tables=made_by("summarize"),
        translations=made_by("translate_set", "import_translation"),
        scores=made_by("score"),
        sets=made_by("read_set"),
        corpus=made_by("prepare"),
        weights=made_by("tune"),
        rules=made_by("train_preorderer"),
        checks=build.checks,
    output:
        "results/.receipts/report/{name}",
    log:
        "work/logs/report/{name}.log",
    localrule: True
    conda:
        CONDA
    threads: 1
    resources:
        **needs(mem_mb=(1000, 4)),
    params:
        call=build.call,
    shell:
        "{params.call} > {log:q} 2>&1"
