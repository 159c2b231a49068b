# snakemake --profile profiles/generic all
# Needs the `cluster` extra. The command gets a job script as its last argument, and must print
# the job's id. This one is for PBS; for SGE, use the line below it.
executor: cluster-generic
cluster-generic-submit-cmd: >-
  qsub -V -j oe -o work/logs
  -l select=1:ncpus={threads}:mem={resources.mem_mb}mb -l walltime=0:{resources.runtime}:00
# cluster-generic-submit-cmd: >-
#   qsub -terse -V -cwd -j y -o work/logs -pe smp {threads}
#   -l h_vmem=$(({resources.mem_mb} / {threads}))M,h_rt=0:{resources.runtime}:00
cluster-generic-cancel-cmd: qdel
jobs: 100
local-cores: 2
retries: 2  # each retry doubles a job's memory and time
latency-wait: 60
keep-going: true
rerun-incomplete: true
