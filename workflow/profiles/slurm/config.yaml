# snakemake --profile profiles/slurm all
# Needs the `cluster` extra. Every rule declares its own threads, memory and time.
executor: slurm
jobs: 100
local-cores: 2
retries: 2  # each retry doubles a job's memory and time
latency-wait: 60
keep-going: true
rerun-incomplete: true

# default-resources:
#   slurm_account: my-account
#   slurm_partition: my-partition

# Training uses a GPU where its job has one. So does parsing with Stanza's pretrained models.
# set-resources:
#   train_preorderer: {gpu: 1, slurm_partition: gpu}
#   train_teacher: {gpu: 1, slurm_partition: gpu}
#   judge_source: {gpu: 1, slurm_partition: gpu}
#   train_student: {gpu: 1, slurm_partition: gpu}
#   train_joint: {gpu: 1, slurm_partition: gpu}
#   train_parser: {gpu: 1, slurm_partition: gpu}
#   parse: {gpu: 1, slurm_partition: gpu}
