# snakemake --profile profiles/generic all
# Needs the `cluster` extra.
__use_yte__: true
__variables__:
  # Gets a job script as its last argument, and must print the job's id. This one is for PBS Pro.
  submit: >-
    qsub -V -j oe -o work/logs
    -l select=1:ncpus={threads}:mem={resources.mem_mb}mb -l walltime=0:{resources.runtime}:00
  # For Torque:
  # submit: >-
  #   qsub -V -j oe -o work/logs
  #   -l nodes=1:ppn={threads},mem={resources.mem_mb}mb,walltime=0:{resources.runtime}:00
  # For SGE:
  # submit: >-
  #   qsub -terse -V -cwd -S /bin/sh -j y -o work/logs -pe smp {threads}
  #   -l h_vmem=$(({resources.mem_mb} / {threads}))M,h_rt=0:{resources.runtime}:00

  # Prints a line for each of your waiting or running jobs, id first. Use "" if there is none.
  list_jobs: qstat -u "$(id -un)"
  # Between two listings. A job is retried after four of them without a sign of life.
  seconds: 20
__definitions__:
  - from preorder.cluster.status import status_command
  - from preorder.cluster.submit import submit_command

executor: cluster-generic
cluster-generic-submit-cmd: ?submit_command(submit, seconds)
cluster-generic-status-cmd: ?status_command(list_jobs, seconds)
cluster-generic-cancel-cmd: qdel
jobs: 100
local-cores: 2
retries: 2  # each retry doubles a job's memory and time
latency-wait: 60
keep-going: true
rerun-incomplete: true
