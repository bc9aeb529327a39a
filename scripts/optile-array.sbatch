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

if [[ $# -lt 2 || ! $1 =~ ^[0-9]+$ || -z ${SLURM_ARRAY_TASK_ID:-} ]]; then
    echo "usage: sbatch --array=0-(SHARDS-1) optile-array.sbatch SHARDS COMMAND... --work-dir DIR" >&2
    exit 2
fi
shards=$1
shift

"${OPTILE:-optile}" "$@" --shard "$SLURM_ARRAY_TASK_ID/$shards" &
worker=$!

ending=""
trap 'ending=requeue; kill -USR1 "$worker"' USR1
trap 'ending=cancel; kill -TERM "$worker"' TERM
# A trap interrupts `wait`, so wait again until optile has saved its work and gone.
until wait "$worker"; code=$?; ! kill -0 "$worker" 2>/dev/null; do :; done

if [[ $ending == requeue && $code -ge 3 ]]; then
    echo "The time limit is near. The work is saved, and this task goes back into the queue." >&2
    scontrol requeue "${SLURM_ARRAY_JOB_ID}_$SLURM_ARRAY_TASK_ID"
    exit
fi
# 1 is an answer, and 3 without a signal is a finished share. `optile job merge` gives the verdict.
if [[ -z $ending && ($code -eq 1 || $code -eq 3) ]]; then
    exit 0
fi
exit "$code"
