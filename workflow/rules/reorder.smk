rule induce_classes:
    """Group the source's words into classes."""
    input:
        corpus=made_by("prepare"),
        checks=build.checks,
    output:
        directory("work/steps/induce_classes/{name}"),
    log:
        "work/logs/induce_classes/{name}.log",
    conda:
        CONDA
    threads: 1
    resources:
        **needs(mem_mb=(300, 2.5), minutes=(10, 0.05)),
    params:
        call=build.call,
    shell:
        "{params.call} > {log:q} 2>&1"


rule label_samples:
    """Label each pair of siblings in the trees: do the links cross less if they swap?"""
    input:
        corpus=made_by("prepare"),
        trees=made_by("parse", "import_trees", "merge_shards"),
        links=made_by("symmetrize", "import_links"),
        classes=made_by("induce_classes"),
        checks=build.checks,
    output:
        directory("work/steps/label_samples/{name}"),
    log:
        "work/logs/label_samples/{name}.log",
    conda:
        CONDA
    threads: build.up_to(4)
    resources:
        **needs(mem_mb=(1500, 0.5), minutes=(10, 0.05)),
    params:
        call=build.call,
    shell:
        "{params.call} --threads {threads} > {log:q} 2>&1"


rule train_preorderer:
    """Learn word order from the samples, or from the links themselves."""
    input:
        samples=made_by("label_samples"),
        corpus=made_by("prepare"),
        trees=made_by("parse", "import_trees", "merge_shards"),
        links=made_by("symmetrize", "import_links"),
        classes=made_by("induce_classes"),
        previous=made_by("train_preorderer"),
        checks=build.checks,
    output:
        directory("work/steps/train_preorderer/{name}"),
    log:
        "work/logs/train_preorderer/{name}.log",
    conda:
        CONDA
    threads: build.own_threads
    resources:
        **needs(mem_mb=(2000, 0.5), minutes=(90, 0.05)),
    params:
        call=build.call,
    shell:
        "{params.call} --gpu --threads {threads} > {log:q} 2>&1"


rule reorder_corpus:
    """Preorder the training corpus, to align it again."""
    input:
        preorderer=made_by("train_preorderer", "train_student"),
        corpus=made_by("prepare"),
        trees=made_by("parse", "import_trees", "merge_shards"),
        checks=build.checks,
    output:
        directory("work/steps/reorder_corpus/{name}"),
    log:
        "work/logs/reorder_corpus/{name}.log",
    conda:
        CONDA
    threads: build.up_to(16)
    resources:
        **needs(mem_mb=(700, 0.5), minutes=(15, 0.1)),
    params:
        call=build.call,
    shell:
        "{params.call} --threads {threads} > {log:q} 2>&1"


rule reorder_set:
    """Parse and preorder a dev or test set, or give it a graph of orders."""
    input:
        sentences=made_by("read_set"),
        corpus=made_by("prepare"),
        parser=made_by("fetch_parser", "train_parser"),
        preorderer=made_by("train_preorderer", "train_student"),
        patterns=made_by("extract_patterns", "induce_classes", "extract"),
        checks=build.checks,
    output:
        directory("work/steps/reorder_set/{name}"),
    log:
        "work/logs/reorder_set/{name}.log",
    conda:
        CONDA
    threads: build.up_to(4)
    resources:
        **needs(mem_mb=(1000, 4), minutes=(20, 0)),
    params:
        call=build.call,
    shell:
        "{params.call} --threads {threads} > {log:q} 2>&1"


rule write_corpus:
    """Write results/<pair>/<system>/corpus: the preordered text and its links."""
    input:
        tokens=made_by("tokenize", "merge_shards"),
        corpus=made_by("prepare"),
        links=made_by("symmetrize", "import_links"),
        orders=made_by("reorder_corpus", "merge_shards"),
        checks=build.checks,
    output:
        "results/.receipts/write_corpus/{name}",
    log:
        "work/logs/write_corpus/{name}.log",
    conda:
        CONDA
    threads: 1
    resources:
        **needs(mem_mb=(400, 0.3), minutes=(10, 0.02)),
    params:
        call=build.call,
    shell:
        "{params.call} > {log:q} 2>&1"
