#!/usr/bin/env bash
# Times optile against a yardstick solver on 4x4 boards, in turn, and prints the medians and their ratios.
#
#   scripts/compare-speed.sh OPTILE YARDSTICK ROUNDS LIST...
#
# A list has an id and then the tiles on each line, for the blank-first goal. `YARDSTICK 4` must read one from
# standard input and end with "total seconds T". Its search alone is compared with optile's whole process.
set -euo pipefail
optile=$1 yardstick=$2 rounds=$3
shift 3

median() { printf '%s\n' "$@" | sort -g | sed -n "$((($# + 1) / 2))p"; }

ours() {
    local TIMEFORMAT=%R
    { time "$optile" solve "$1" --goal first --threads "$2" --quiet >/dev/null; } 2>&1
}

"$optile" pdb build --size 4x4 --quiet >/dev/null
for list in "$@"; do
    theirs=() one=() two=()
    for _ in $(seq "$rounds"); do
        theirs+=("$("$yardstick" 4 <"$list" | awk 'END { print $3 }')")
        # The yardstick reads its tables before it starts its clock, so ours are brought into memory too.
        "$optile" pdb verify --checksums-only >/dev/null
        one+=("$(ours "$list" 1)")
        two+=("$(ours "$list" 2)")
    done
    echo "$list: yardstick ${theirs[*]}; one thread ${one[*]}; two threads ${two[*]}"
    awk -v theirs="$(median "${theirs[@]}")" -v one="$(median "${one[@]}")" -v two="$(median "${two[@]}")" \
        'BEGIN { printf "  medians %s s, %s s, %s s: %.1fx the yardstick, and %.2fx on two threads\n", theirs, one, two, theirs / one, one / two }'
done
