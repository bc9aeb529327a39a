#!/usr/bin/env bash
# Starts a one-node Slurm on loopback, runs job arrays through optile-array.sbatch, and compares the
# merged answers with one process's. Everything lives in a temporary folder and is stopped at the end.
#
#   sudo scripts/test-slurm.sh target/release/optile
#
# Needs root, and Debian's slurmctld, slurmd, slurm-client and munge.
set -euo pipefail

OPTILE=$(realpath "${1:?usage: test-slurm.sh OPTILE_BINARY}")
array_script=$(realpath "$(dirname "$0")/optile-array.sbatch")
root=$(mktemp -d)
export OPTILE SLURM_CONF=$root/slurm.conf OPTILE_CACHE_DIR=$root/cache
daemons=()

finish() {
    local code=$?
    [[ $code -eq 0 ]] || tail -n 15 "$root"/*.log >&2 || true
    timeout 5 scancel --user=root 2>/dev/null || true
    kill "${daemons[@]}" 2>/dev/null || true
    wait
    rm -rf "$root"
    exit "$code"
}
trap finish EXIT

await() {
    for _ in $(seq 900); do
        "$@" && return
        sleep 0.2
    done
    echo "gave up waiting for: $*" >&2
    return 1
}

start_cluster() {
    chmod 755 "$root"
    mkdir "$root/state" "$root/spool"
    (umask 077 && head -c 128 /dev/urandom >"$root/munge.key")
    cat >"$SLURM_CONF" <<CONF
ClusterName=optile
SlurmctldHost=$(hostname -s)(127.0.0.1)
SlurmctldPort=16817
SlurmdPort=16818
SlurmUser=root
AuthInfo=socket=$root/munge.socket
CommunicationParameters=NoInAddrAny,NoCtldInAddrAny
ProctrackType=proctrack/linuxproc
TaskPlugin=task/none
MpiDefault=none
MailProg=/bin/true
SelectType=select/cons_tres
SelectTypeParameters=CR_CPU
SchedulerParameters=batch_sched_delay=0,sched_interval=1
SlurmdParameters=config_overrides
StateSaveLocation=$root/state
SlurmdSpoolDir=$root/spool
SlurmctldPidFile=$root/slurmctld.pid
SlurmdPidFile=$root/slurmd.pid
NodeName=node NodeHostname=$(hostname -s) NodeAddr=127.0.0.1 CPUs=2
PartitionName=main Nodes=node Default=YES State=UP
CONF
    munged --foreground --force --key-file="$root/munge.key" --socket="$root/munge.socket" \
        --pid-file="$root/munge.pid" --seed-file="$root/munge.seed" >"$root/munge.log" 2>&1 &
    daemons+=($!)
    await test -S "$root/munge.socket"
    slurmctld -D >"$root/slurmctld.log" 2>&1 &
    daemons+=($!)
    slurmd -D -N node >"$root/slurmd.log" 2>&1 &
    daemons+=($!)
    await node_is_idle
}

node_is_idle() { [[ $(sinfo --noheader --format=%t 2>/dev/null) == idle ]]; }
queue_is_empty() { [[ -z $(squeue --noheader) ]]; }
has_saved_work() { grep --quiet --no-messages units "$1"; }
is_requeued() { [[ $(scontrol show job "$1") == *Restarts=1* ]]; }
submit() { sbatch --parsable --array="$1" "$array_script" "${@:2}"; }
passed() { echo "ok: $1"; }

# same_answer WORK_DIR COMMAND...: the merged answer equals that of the command in one process.
same_answer() {
    "$OPTILE" job merge "$1" --json >merged.json
    "$OPTILE" "${@:2}" --json --quiet >single.json
    diff <(answers <single.json) <(answers <merged.json)
}
answers() { grep -oE '"(id|status|length|moves|lower_bound|upper_bound|complete)":[^,]*|"layers":[^]]*'; }

start_cluster
cd "$root"

"$OPTILE" random --size 4x3 --count 2000 --seed 1 >boards.txt
submit 0-2 3 solve boards.txt --work-dir batch >/dev/null
submit 0-1 2 diameter --size 5x2 --work-dir proof >/dev/null
submit 0-1 2 bfs --size 5x2 --work-dir layers >/dev/null
await queue_is_empty
same_answer batch solve boards.txt
same_answer proof diameter --size 5x2
same_answer layers bfs --size 5x2
passed "a batch, a diameter proof and a breadth-first search"

# Manhattan distance keeps this board busy for some seconds.
hard=(solve "14 13 15 7/11 12 9 5/6 0 2 1/4 8 10 3" --goal first --heuristic manhattan --no-duplicate-pruning)
job=$(submit 0-1 2 "${hard[@]}" --work-dir hard)
await has_saved_work hard/journal-0-of-2.log
scancel "${job}_0"
await has_saved_work hard/journal-1-of-2.log
scancel --batch --signal=USR1 "${job}_1"
await is_requeued "${job}_1"
passed "a task that is warned of its time limit saves and is requeued"
# Slurm holds a requeued task back for two minutes.
scancel "$job"
await queue_is_empty
code=0
"$OPTILE" job merge hard >/dev/null 2>&1 || code=$?
[[ $code -eq 3 ]]
passed "merge concludes nothing after a cancel"

submit 0 2 "${hard[@]}" --work-dir hard >/dev/null
submit 1 2 "${hard[@]}" --work-dir hard >/dev/null
await queue_is_empty
same_answer hard "${hard[@]}"
passed "cancelled tasks, submitted again, finish the job"
