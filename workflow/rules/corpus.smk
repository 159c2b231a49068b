from preorder.corpus.settings import TextSettings


rule fetch_corpus:
    """Download a corpus, once for all pairs and on the submitting host."""
    output:
        directory("work/downloads/{key}"),
    log:
        "work/logs/fetch_corpus/{key}.log",
    localrule: True
    conda:
        CONDA
    threads: 1
    resources:
        **needs(),
    params:
        **step("fetch-corpus", lambda w: {"corpus": project.downloads[w.key]}),
    shell:
        "{params.call} 2>&1 | tee {log:q}"


rule read_set:
    """Read a dev or test set, or hold one out of the training corpora."""
    input:
        reads=lambda w: plan(w).files([plan(w).sets[w.set]]),
    output:
        directory("work/{pair}/sets/{set}"),
    log:
        "work/logs/read_set/{pair}/{set}.log",
    conda:
        CONDA
    threads: 1
    resources:
        **needs(mem_mb=(300, 2), minutes=(10, 0.02)),
    params:
        **step("read-set", lambda w: plan(w).set_options(w.set)),
    shell:
        "{params.call} 2>&1 | tee {log:q}"


rule tokenize:
    """Tokenize one side of the training corpora, once for all pairs that have it."""
    input:
        reads=lambda w: tokenized_files(*project.texts[w.text]),
    output:
        directory("work/texts/{text}/tokens"),
    log:
        "work/logs/tokenize/{text}.log",
    conda:
        CONDA
    threads: 8
    resources:
        **needs(mem_mb=(1500, 4), minutes=(10, 0.05)),
    params:
        **step("tokenize", lambda w: tokenize_options(*project.texts[w.text])),
    shell:
        "{params.call} --threads {threads} 2>&1 | tee {log:q}"


rule prepare:
    """Clean, mask and truecase a pair's training corpus."""
    input:
        source=lambda w: plan(w).tokens("source"),
        target=lambda w: plan(w).tokens("target"),
        exclusions="work/{pair}/exclusions/corpus.txt",
        sets=lambda w: plan(w).made_sets(),
    output:
        directory(
            expand(
                "work/{{pair}}/corpus/{part}",
                part=["source", "target", "rows", "text"],
            )
        ),
        "work/{pair}/corpus/cleaning.tsv",
    log:
        "work/logs/prepare/{pair}.log",
    conda:
        CONDA
    threads: 1
    resources:
        **needs(mem_mb=(700, 8), minutes=(10, 0.05)),
    params:
        **step(
            "prepare",
            lambda w: {
                **plan(w).language_options,
                "settings": steps.within(pair(w), TextSettings),
                "cleaning": pair(w).cleaning,
                "output": f"work/{w.pair}/corpus",
            },
        ),
    shell:
        "{params.call} 2>&1 | tee {log:q}"


rule prepare_monolingual:
    """Prepare more target text for the language model."""
    input:
        files=lambda w: user_files(*pair(w).monolingual),
        exclusions="work/{pair}/exclusions/monolingual.txt",
        sets=lambda w: plan(w).made_sets(),
    output:
        directory("work/{pair}/monolingual"),
    log:
        "work/logs/prepare_monolingual/{pair}.log",
    conda:
        CONDA
    threads: 8
    resources:
        **needs(mem_mb=(1500, 8), minutes=(10, 0.1)),
    params:
        **step(
            "prepare-monolingual",
            lambda w: {
                "language": pair(w).target,
                "settings": plan(w).tokenizing("target")["settings"],
                "code": [tokenizer_module(pair(w).target)],
            },
        ),
    shell:
        "{params.call} --threads {threads} 2>&1 | tee {log:q}"
