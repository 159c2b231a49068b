from snakemake.utils import min_version

min_version("9.27")


# Tokenize, parse, align, label samples, train a preorderer, preorder, align again, extract phrases,
# estimate a language model, tune, translate and score.
include: "rules/common.smk"
include: "rules/corpus.smk"
include: "rules/syntax.smk"
include: "rules/align.smk"
include: "rules/reorder.smk"
include: "rules/teacher.smk"
include: "rules/graphs.smk"
include: "rules/language_models.smk"
include: "rules/models.smk"
include: "rules/evaluate.smk"
include: "rules/clean.smk"


rule all:
    """Every system's model, the scores and the report."""
    default_target: True
    input:
        build.target("all"),


rule models:
    """Every system's model, without scoring it."""
    input:
        build.target("models"),


rule corpora:
    """Every system's preordered training corpus and links, as plain text."""
    input:
        build.target("corpora"),


onstart:
    build.start()


onsuccess:
    build.succeed()


onerror:
    build.fail()
