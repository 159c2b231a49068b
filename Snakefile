from preorder.config.locations import RULES

# Snakemake would merge a file given with --configfile into this one, and build the pairs of both.
if not workflow.overwrite_configfiles:

    configfile: "config.yaml"


include: RULES
