#!/usr/bin/env bash
# Measures a graphics card on 5x5 boards, in about nine minutes once the tables are cached.
#
#   scripts/compare-gpu.sh OPTILE BENCHMARK HARD [OPTION...]
#
# BENCHMARK and HARD list an id and then the tiles on each line, for the blank-first goal. The options, such as
# `--memory 20G` or `--partition FILE`, go to every search. DEVICE names the adapter, and UNIT scales the time limits,
# which are 30 seconds for each rate, four minutes for BENCHMARK and whatever is left for HARD.
set -euo pipefail
[[ $# -ge 3 ]] || { sed -n '2,8s/^# \?//p' "$0" >&2 && exit 2; }
optile=$1 benchmark=$2 hard=$3 options=("${@:4}") device=${DEVICE:-gpu} unit=${UNIT:-30}

# Exit 3 only says that a limit left some boards open.
search() {
    "$optile" solve "$@" "${options[@]}" --goal first --any --heuristic zero-aware --json --quiet 2> >(grep -v -e --work-dir >&2) ||
        [[ $? == 3 ]]
}

# Takes a title, a device, a list and a time limit. The time is that of the whole process, with the upload.
measure() {
    local began=$EPOCHREALTIME rows
    rows=$(search "$3" --device "$2" --time-limit "$4s" "${@:5}")
    awk -v title="$1" -v began="$began" -v ended="$EPOCHREALTIME" '
        /"status":"optimal"/ { solved++ }
        match($0, /"generated":[0-9]+/) { nodes += substr($0, RSTART + 12, RLENGTH - 12) }
        match($0, /"device":"[^"]*"/) && (name == "" || name == "cpu") { name = substr($0, RSTART + 10, RLENGTH - 11) }
        END {
            printf "%s on %s: %d of %d solved in %.1f s, %.0f nodes, %.1f million nodes a second\n",
                title, name, solved, NR, ended - began, nodes, nodes / (ended - began) / 1e6
        }' <<<"$rows"
}

"$optile" devices
echo "Building or loading the tables, which is not timed."
search "$benchmark" --device "$device" --node-limit 1M >/dev/null

SECONDS=0
hardest=$(grep -v '^#' "$hard" | head -n 1)
measure "One hard board" cpu "$hardest" "$unit"
measure "One hard board" "$device" "$hardest" "$unit"
measure "$benchmark" "$device" "$benchmark" "$((8 * unit))"
left=$((18 * unit - SECONDS))
measure "$hard" "$device" "$hard" "$((left > unit ? left : unit))"
