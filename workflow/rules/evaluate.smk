rule translate_set:
    """Translate a test set with one tuning run's weights."""
    input:
        unpack(
            lambda w: plan(w).decoder_inputs(w.system)
            | plan(w).pattern_inputs(w.system)
        ),
        sentences="work/{pair}/sets/{set}",
        graphs="work/{pair}/graphs/{system}/{set}",
        tuning="work/{pair}/tuning/{system}/limit-{limit}-run-{run}.json",
    output:
        directory(
            "results/{pair}/{system}/translations/{set}/limit-{limit}-stack-{stack}-run-{run}"
        ),
    log:
        "work/logs/translate_set/{pair}/{system}/{set}/limit-{limit}-stack-{stack}-run-{run}.log",
    group:
        "test"
    conda:
        CONDA
    threads: 8
    resources:
        **needs(mem_mb=(700, 1), minutes=(30, 0)),
    params:
        **step(
            "translate-set",
            lambda w: {
                "test": w.set,
                "search": plan(w).search(w.limit, w.stack),
                "code": [tokenizer_module(pair(w).source)],
            },
        ),
    shell:
        "{params.call} --threads {threads} 2>&1 | tee {log:q}"


rule score:
    """Score a translation against its untouched references."""
    input:
        translation=rules.translate_set.output[0],
        references="work/{pair}/sets/{set}",
    output:
        directory(
            "work/{pair}/scores/{system}/{set}/limit-{limit}-stack-{stack}-run-{run}"
        ),
    log:
        "work/logs/score/{pair}/{system}/{set}/limit-{limit}-stack-{stack}-run-{run}.log",
    group:
        "test"
    conda:
        CONDA
    threads: 1
    resources:
        **needs(),
    params:
        **step(
            "score",
            lambda w: {
                "language": pair(w).target,
                "pretokenized": pair(w).pretokenized,
                "settings": pair(w).evaluation,
            },
        ),
    shell:
        "{params.call} 2>&1 | tee {log:q}"


rule count_crossings:
    """Count a system's crossings on held-out pairs, by the first round's links."""
    input:
        unpack(lambda w: plan(w).preorderer_inputs(SYSTEMS[w.system].preorderer)),
        source="work/{pair}/corpus/source",
        links=lambda w: plan(w).labels(w.system, 1),
        order=lambda w: plan(w).orders(plan(w).final_order(w.system)),
    output:
        "work/{pair}/crossings/held-out/{system}.json",
    log:
        "work/logs/count_crossings/{pair}/{system}.log",
    conda:
        CONDA
    threads: 1
    resources:
        **needs(mem_mb=(500, 4)),
    params:
        **step("count-crossings", lambda w: {"pair": w.pair, "system": w.system}),
    shell:
        "{params.call} 2>&1 | tee {log:q}"


rule judge_gold:
    """Count a system's crossings and alignment errors on gold links."""
    input:
        unpack(lambda w: plan(w).reorderer_inputs(w.system)),
        gold="work/{pair}/sets/gold",
        gold_links=lambda w: user_files(f"{pair(w).gold}.align"),
        source="work/{pair}/corpus/source",
        target="work/{pair}/corpus/target",
        order=lambda w: plan(w).orders(plan(w).final_order(w.system)),
    output:
        "work/{pair}/crossings/gold/{system}.json",
    log:
        "work/logs/judge_gold/{pair}/{system}.log",
    conda:
        CONDA
    threads: 16
    resources:
        **needs(mem_mb=(1000, 20), minutes=(15, 0.1)),
    params:
        **step("judge-gold", gold_options),
    shell:
        "{params.call} --threads {threads} 2>&1 | tee {log:q}"


rule summarize:
    """Write the tables of results."""
    input:
        scores=project.gather(lambda plan: plan.trials("work/{pair}/scores/{system}")),
        crossings=project.gather(lambda plan: plan.crossings()),
    output:
        output="results/scores.tsv",
        speed_table="results/speed.tsv",
        crossings_table="results/crossings.tsv",
        comparison="results/comparison.txt",
    log:
        "work/logs/summarize/all.log",
    localrule: True
    conda:
        CONDA
    threads: 1
    resources:
        **needs(mem_mb=(1000, 4)),
    params:
        **step("summarize"),
    shell:
        "{params.call} 2>&1 | tee {log:q}"


rule report:
    """Write the report, and tables for a paper."""
    input:
        reads=rules.summarize.output,
        translations=project.gather(
            lambda plan: plan.trials("results/{pair}/{system}/translations")
        ),
        sets=project.gather(
            lambda plan: [
                f"work/{plan.name}/sets/{name}" for name in sorted(plan.pair.test)
            ]
        ),
        tunings=project.gather(
            lambda plan: [
                file for system in plan.pair.systems for file in plan.tunings(system)
            ]
        ),
        cleaning=expand("work/{pair}/corpus/cleaning.tsv", pair=project.plans),
    output:
        output="results/report.html",
        tables=directory("results/tables"),
    log:
        "work/logs/report/all.log",
    localrule: True
    conda:
        CONDA
    threads: 1
    resources:
        **needs(mem_mb=(1000, 4)),
    params:
        **step("report", report_options),
    shell:
        "{params.call} 2>&1 | tee {log:q}"
