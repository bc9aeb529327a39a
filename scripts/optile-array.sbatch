#!/usr/bin/env bash
# Runs one shard of an optile job as a task of a Slurm job array. See docs/slurm.md.
#
#   sbatch --array=0-15 --cpus-per-task=8 --mem=16G optile-array.sbatch 16 solve boards.txt --work-dir work
#
# The first argument is the number of shards. It is given here, and not taken from the array, so that
# a single task can be submitted again. The rest is any optile command that takes --shard.
#SBATCH --job-name=optile
#SBATCH --output=optile-%A_%a.log
#SBATCH --open-mode=append
#SBATCH --requeue
#SBATCH --signal=B:USR1@60
set -uo pipefail

usage() {
    echo "usage: sbatch --array=0-(SHARDS-1) optile-array.sbatch SHARDS COMMAND... --work-dir DIR" >&2
    exit 2
}
[[ $# -ge 2 && $1 =~ ^[1-9][0-9]*$ && -n ${SLURM_ARRAY_TASK_ID:-} ]] || usage
optile=${OPTILE:-optile} shards=$1
shift

# Each task has only its share of the results, so --out goes to the merge and not to the tasks.
command=() outputs=() merge_flags=() work_dir=""
while [[ $# -gt 0 ]]; do
    case $1 in
    --out=* | --work-dir=* | --notation=*) set -- "${1%%=*}" "${1#*=}" "${@:2}" ;;
    esac
    case $1 in
    --out | --work-dir | --notation) [[ $# -ge 2 ]] || usage ;;
    esac
    case $1 in
    --out) outputs+=("$2") && shift 2 && continue ;;
    --work-dir) work_dir=$2 ;;
    --notation) merge_flags+=("$1" "$2") ;;
    --json) merge_flags+=("$1") ;;
    esac
    command+=("$1")
    shift
done
[[ -n $work_dir ]] || usage

# The shard's last word tells what its exit code cannot. That of an earlier run must not pass for this one's.
status=$work_dir/status-$SLURM_ARRAY_TASK_ID-of-$shards.json
rm -f -- "$status"
status_says() { grep -qsF -- "\"$1\":true" "$status"; }

signal="" interrupted="" worker=""
pass_on() {
    [[ $signal == TERM ]] || signal=$1
    interrupted=yes
    [[ -z $worker ]] || kill "-$1" "$worker" 2>/dev/null
}
trap 'pass_on USR1' USR1
trap 'pass_on TERM' TERM
"$optile" "${command[@]}" --shard "$SLURM_ARRAY_TASK_ID/$shards" &
worker=$!
[[ -z $signal ]] || pass_on "$signal"
# A trap interrupts `wait`, so wait again until optile has saved its work and gone.
while interrupted=""; wait "$worker"; code=$?; [[ -n $interrupted ]]; do :; done
worker=""

# "No" is an answer too, and a finished share may have to wait for the others.
if [[ $code -eq 1 ]] || { [[ $code -eq 3 ]] && status_says share_done; }; then
    code=0
fi

if [[ $signal == USR1 && $code -ge 3 ]]; then
    if ! status_says advanced; then
        echo "This run saved no new work, and nor would another. Submit the task with a longer --time." >&2
    elif [[ ${SLURM_RESTART_COUNT:-0} -ge ${OPTILE_MAX_REQUEUES:-100} ]]; then
        echo "The work is saved, but this task has reached OPTILE_MAX_REQUEUES. Submit it again to go on." >&2
    else
        echo "The time limit is near. The work is saved, and this task goes back into the queue." >&2
        scontrol requeue "${SLURM_ARRAY_JOB_ID}_$SLURM_ARRAY_TASK_ID" && exit 0
    fi
    exit 3
fi

# Code 2 may only mean that the list has an invalid board. If the folder was refused, there is no status.
if [[ ${#outputs[@]} -gt 0 && $code -le 2 && -f $status ]]; then
    "$optile" job merge "$work_dir" --quiet >/dev/null 2>&1
    if [[ $? -eq 3 ]]; then
        echo "The task that finishes the job writes ${outputs[*]}." >&2
        exit "$code"
    fi
    for file in "${outputs[@]}"; do
        "$optile" job merge "$work_dir" --quiet "--out=$file" ${merge_flags[@]+"${merge_flags[@]}"} >/dev/null
        merged=$?
        [[ $merged -le 1 ]] || code=$merged
    done
fi
exit "$code"
