#!/bin/sh
# Starts a Slurm of one node, with all its files in FOLDER; its clients need SLURM_CONF=FOLDER/slurm.conf.
# For the namespaces that mk/cluster.mk makes, whose end stops the daemons.
# Usage: start-slurm.sh FOLDER
set -eu
folder=$1
[ "$(ip -oneline address | grep -cv ' lo ')" -eq 0 ] || {
    echo "start-slurm.sh: this is not a network namespace of its own; use 'make check-cluster'" >&2
    exit 2
}
mkdir -p "$folder/state" "$folder/spool"
hostname localhost
ip link set lo up
ip address add 127.0.0.2/8 dev lo # with only 127.0.0.1, Slurm's look-ups find that there is no IPv4

cat >"$folder/slurm.conf" <<CONFIGURATION
ClusterName=check
SlurmctldHost=localhost(127.0.0.1)
CommunicationParameters=NoCtldInAddrAny,NoInAddrAny
AuthInfo=socket=$folder/munge.socket
SlurmUser=root
StateSaveLocation=$folder/state
SlurmdSpoolDir=$folder/spool
SlurmctldPidFile=$folder/slurmctld.pid
SlurmdPidFile=$folder/slurmd.pid
ProctrackType=proctrack/linuxproc
SelectType=select/cons_tres
SelectTypeParameters=CR_CPU
SchedulerParameters=batch_sched_delay=0
SlurmdParameters=config_overrides
MailProg=/bin/true
NodeName=localhost NodeAddr=127.0.0.1 CPUs=8
PartitionName=all Nodes=localhost Default=YES State=UP
CONFIGURATION

mungekey --create --keyfile "$folder/munge.key"
munged --force --key-file "$folder/munge.key" --socket "$folder/munge.socket" --pid-file "$folder/munged.pid" \
    --log-file "$folder/munged.log" --seed-file "$folder/munged.seed"
export SLURM_CONF="$folder/slurm.conf"
slurmctld -D >"$folder/slurmctld.log" 2>&1 &
slurmd -D >"$folder/slurmd.log" 2>&1 &

for _ in $(seq 60); do
    [ "$(sinfo --noheader --format %T 2>/dev/null)" != idle ] || exit 0
    sleep 1
done
echo "start-slurm.sh: the node never became idle; see the logs in $folder" >&2
exit 1
