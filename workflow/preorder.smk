from snakemake.utils import min_version

min_version("9.0")


include: "rules/common.smk"
include: "rules/options.smk"
include: "rules/corpus.smk"
include: "rules/syntax.smk"
include: "rules/align.smk"
include: "rules/reorder.smk"
include: "rules/graphs.smk"
include: "rules/models.smk"
include: "rules/evaluate.smk"


rule all:
    """Every system's model, the scores and the report."""
    default_target: True
    input:
        MODELS,
        "results/scores.tsv",
        "results/report.html",


rule models:
    """Every system's model, without scoring it."""
    input:
        MODELS,


rule corpora:
    """Every system's preordered training corpus and links, as plain text."""
    input:
        for_each_system("results/{pair}/{system}/corpus"),


onstart:
    share_out_memory()
    exit_on_error(project.check_corpora)


onsuccess:
    print_comparison()


onerror:
    print_causes()
