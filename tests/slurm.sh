#!/bin/sh
# Usage: slurm.sh BIN [SNAKEMAKE CONFIG...]
# Runs the demo on a real one-node Slurm and locally, and compares the matrices. Slurm lives in a network
# namespace that has only a loopback interface, so nothing outside can reach it.
set -eu
bin=$1
shift
project=$(cd "$(dirname "$0")/.." && pwd)
[ "$(id -u)" = 0 ] || { echo "needs root" >&2; exit 1; }
[ ! -e /etc/slurm/slurm.conf ] || { echo "this machine already has a Slurm" >&2; exit 1; }
if ! command -v slurmctld >/dev/null || ! command -v ip >/dev/null; then
    apt-get update -qq
    DEBIAN_FRONTEND=noninteractive apt-get install -y -qq --no-install-recommends slurm-wlm munge iproute2
fi

work=$(mktemp -d)
chmod 755 "$work"
stop() {
    for daemon in slurmd slurmctld munged; do
        [ ! -e "$work/$daemon.pid" ] || kill "$(cat "$work/$daemon.pid")" || true
    done
    sleep 2
    ip netns del partwhole-slurm
    rm -rf /etc/slurm/slurm.conf "$work"
}
ip netns add partwhole-slurm
trap stop EXIT
ip -n partwhole-slurm link set lo up
ip -n partwhole-slurm addr add 127.0.0.2/8 dev lo
inside() { nsenter --net=/run/netns/partwhole-slurm "$@"; }

cd "$work"
mkdir state spool munge cluster local
mungekey --create --force --keyfile munge/key
inside munged --socket "$work/munge/socket" --key-file "$work/munge/key" --pid-file "$work/munged.pid" \
    --log-file "$work/munge/log" --seed-file "$work/munge/seed"
cat >slurm.conf <<CONF
ClusterName=local
SlurmctldHost=$(hostname -s)(127.0.0.1)
SlurmUser=root
AuthType=auth/munge
AuthInfo=socket=$work/munge/socket
CommunicationParameters=NoCtldInAddrAny,NoInAddrAny
StateSaveLocation=$work/state
SlurmdSpoolDir=$work/spool
SlurmctldPidFile=$work/slurmctld.pid
SlurmdPidFile=$work/slurmd.pid
SlurmctldLogFile=$work/slurmctld.log
SlurmdLogFile=$work/slurmd.log
ProctrackType=proctrack/linuxproc
TaskPlugin=task/none
MpiDefault=none
MailProg=/bin/true
SelectType=select/cons_tres
SelectTypeParameters=CR_Core_Memory
SchedulerParameters=batch_sched_delay=0
ReturnToService=2
MinJobAge=3600
NodeName=$(hostname -s) NodeAddr=127.0.0.1 CPUs=$(nproc) RealMemory=8000
PartitionName=main Nodes=ALL Default=YES MaxTime=INFINITE State=UP
CONF
# Job steps drop SLURM_CONF, so the file has to be in its usual place.
ln -s "$work/slurm.conf" /etc/slurm/slurm.conf
inside slurmctld
inside slurmd

# This Slurm keeps no accounts, so its jobs are followed with squeue.
(cd cluster && inside "$bin/snakemake" --snakefile "$project/Snakefile" --profile "$project/workflow/profiles/slurm" \
    --slurm-status-command squeue --slurm-init-seconds-before-status-checks 2 --seconds-between-status-checks 2 \
    --config seed=0 "$@")
echo "Submissions: $(inside squeue --noheader --states all | wc -l)"
(cd local && "$bin/snakemake" --snakefile "$project/Snakefile" --cores all --quiet all --config seed=0 "$@")
PYTHONPATH="$project/tests" "$bin/python" -c '
from helpers import assert_same_matrices
print(assert_same_matrices("cluster/results", "local/results"), "matrices are identical.")'
