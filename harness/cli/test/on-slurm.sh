#!/bin/bash
# Starts a one-node Slurm of its own, and runs a campaign on it in which one task
# is cancelled and requeued. It needs root and Debian's slurmctld, slurmd and
# slurm-client, and is skipped (status 77) without them. Run from the source root.
set -euo pipefail
PATH=$PATH:/usr/sbin
skip() {
  echo "Skipped: $1." >&2
  exit 77
}
[ "$(id -u)" = 0 ] || skip "only root can start a Slurm"
for program in munged slurmctld slurmd sbatch scancel scontrol sinfo jq; do
  command -v "$program" >/dev/null || skip "there is no $program; on Debian, 'scripts/setup test' installs it"
done
export TILEFUZZ=${TILEFUZZ_BIN:-$PWD/build/bin}/tilefuzz
home=$(mktemp -d)
daemons=()
cleanup() {
  scancel --name=tilefuzz 2>/dev/null || true
  kill "${daemons[@]}" 2>/dev/null || true
  wait
  rm -rf "$home"
}
trap cleanup EXIT

await() {
  local deadline=$((SECONDS + 300))
  until "$@" >/dev/null 2>&1; do
    if [ "$SECONDS" -ge "$deadline" ] || [ "$(jobs -pr | wc -l)" -lt "${#daemons[@]}" ]; then
      echo "This never held: $*" >&2
      tail -n 20 "$home"/*.log "$home"/night/logs/* >&2
      exit 1
    fi
    sleep 0.3
  done
}

free_port() { python3 -c 'import socket; s = socket.socket(); s.bind(("127.0.0.1", 0)); print(s.getsockname()[1])'; }

export SLURM_CONF=$home/slurm.conf
cat >"$SLURM_CONF" <<END
ClusterName=test
SlurmctldHost=$(hostname -s)(127.0.0.1)
SlurmctldPort=$(free_port)
SlurmdPort=$(free_port)
CommunicationParameters=NoCtldInAddrAny,NoInAddrAny
AuthType=auth/munge
AuthInfo=socket=$home/munge.socket,cred_expire=5
StateSaveLocation=$home/state
SlurmdSpoolDir=$home/spool
SlurmctldPidFile=$home/slurmctld.pid
SlurmdPidFile=$home/slurmd.pid
ProctrackType=proctrack/linuxproc
SelectType=select/cons_tres
SelectTypeParameters=CR_CPU
SlurmdParameters=config_overrides
SchedulerParameters=sched_interval=1,batch_sched_delay=0
NodeName=node NodeHostname=$(hostname -s) NodeAddr=127.0.0.1 CPUs=2
PartitionName=all Nodes=node Default=YES
END
head -c 128 /dev/urandom >"$home/munge.key"
chmod 600 "$home/munge.key"
munged --foreground --force --key-file="$home/munge.key" --socket="$home/munge.socket" \
  --pid-file="$home/munge.pid" --seed-file="$home/munge.seed" >"$home/munged.log" 2>&1 &
daemons+=($!)
await test -S "$home/munge.socket"
slurmctld -D >"$home/slurmctld.log" 2>&1 &
daemons+=($!)
slurmd -D -N node >"$home/slurmd.log" 2>&1 &
daemons+=($!)
await sh -c 'sinfo -h -o %T | grep -x idle'

night=$home/night
{
  read -r array
  read -r merge
} < <(scripts/slurm-campaign "$night" 2 -- --count 60 -j 1 --device none --fault chained-dot-segfault)
await grep -q ' programs (' "$night/logs/${array}_1.log"
scontrol requeue "${array}_1"
await sh -c "scontrol show job $merge | grep -E 'JobState=(FAILED|COMPLETED)'"

expect() {
  [ "$2" = "$3" ] || {
    echo "$1: expected $2, but got $3" >&2
    tail -n 30 "$night"/logs/* >&2
    exit 1
  }
}
expect "starts of the requeued task" 2 "$(grep -c '^Fuzzing' "$night/logs/${array}_1.log")"
expect "programs and states" '[120,["new"]]' \
  "$("$TILEFUZZ" findings list --out "$night" --json | jq -c '[.programs, [.findings[].state]]')"
expect "the merge's status" ExitCode=1:0 "$(scontrol show job "$merge" | grep -o 'ExitCode=[0-9:]*' | head -n 1)"
test -s "$night/report/index.html"
