#!/usr/bin/env bash
# Runs a command while a one-node SLURM listens on loopback:  one-node-slurm.sh COMMAND...
# For a throwaway machine, as root, with Debian's slurmctld, slurmd, slurm-client and munge.
set -euo pipefail

conf=/etc/slurm/slurm.conf  # Snakemake's plugin clears SLURM_CONF, so it must be the default path
if [ -e "$conf" ]; then
    echo "$conf exists: this machine has a SLURM of its own" >&2
    exit 1
fi
state=$(mktemp -d)
daemons=()
trap 'kill "${daemons[@]}"; wait; rm -r "$conf" "$state"' EXIT

node=$(hostname -s)
cat > "$conf" <<CONF
ClusterName=one-node
SlurmctldHost=$node(127.0.0.1)
CommunicationParameters=NoInAddrAny,NoCtldInAddrAny
AuthInfo=socket=$state/munge.socket
SlurmUser=root
StateSaveLocation=$state
SlurmdSpoolDir=$state/spool
SlurmctldPidFile=$state/slurmctld.pid
SlurmdPidFile=$state/slurmd.pid
ProctrackType=proctrack/linuxproc
TaskPlugin=task/none
MpiDefault=none
SelectType=select/cons_tres
SelectTypeParameters=CR_CPU
SchedulerParameters=batch_sched_delay=0,sched_interval=1
SlurmdParameters=config_overrides
NodeName=$node NodeAddr=127.0.0.1 CPUs=64 RealMemory=64000
PartitionName=all Nodes=$node Default=YES State=UP
CONF

chmod 755 "$state"
mungekey --create --keyfile "$state/munge.key"
munged --foreground --force --key-file "$state/munge.key" --socket "$state/munge.socket" \
    --pid-file "$state/munge.pid" --seed-file "$state/munge.seed" 2> "$state/munged.log" &
daemons+=($!)
sleep 1
slurmctld -D 2> "$state/slurmctld.log" &
daemons+=($!)
slurmd -D 2> "$state/slurmd.log" &
daemons+=($!)

for _ in $(seq 60); do
    if [ "$(sinfo --noheader --format %t 2> /dev/null)" = idle ]; then
        "$@"
        exit
    fi
    sleep 1
done
cat "$state"/*.log >&2
exit 1
