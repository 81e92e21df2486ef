#!/usr/bin/env bash
# How many cases a second `selftest --deep` runs bare, with the start of each job. A first run finds
# the cases that fail or cannot run, and the timed jobs leave those out.
# shellcheck source=tests/bench/bench.bash
source "$(dirname "$0")/bench.bash"
# shellcheck source=tests/lib/deep.bash
source "$ROOT/tests/lib/deep.bash"

# Some jobs have more ranks than there are cores.
export SPIN='' OMPI_MCA_mpi_yield_when_idle=1
# The jobs of a default run.
sizes=(2 3 4 1 2 5 16 2 4 3)

# time_job NUMBER: prints how many cases passed, and in how many seconds.
time_job() {
    local cases start
    cases=$(jq -r --argjson job "$1" '[range(100 * $job; 100 * $job + 100)]
        - [.failures[].case | split(".")[0] | tonumber] | map("\(.):0") | join(",")' <<<"$report")
    rm -f journal.*
    start=$EPOCHREALTIME
    LD_PRELOAD=$BUILD/tests/one_session.so bare "${sizes[$1]}" DEEP_SEED=1 DEEP_SECONDS=600 DEEP_PATIENCE=4 \
        DEEP_TELL=0 "DEEP_CASES=$cases" "$generator" >/dev/null 2>&1 || true
    awk -v start="$start" -v end="$EPOCHREALTIME" '$2 == "e" { ended++ } $2 ~ /^[lHWEC]$/ { left[$1] }
        END { for (place in left) ended--; print ended, end - start }' journal.*
}

work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT
cd "$work"
for stack in ${STACKS:-debian-openmpi debian-mpich mpich-5.0.2}; do
    use_stack "$stack"
    generator=$(build deep/main.c "-I$ROOT" "$ROOT"/deep/*/*.c)
    report=$(deep --cases $((100 * ${#sizes[@]})) --no-shrink --json 2>/dev/null) || (($? == 1))
    for job in "${!sizes[@]}"; do time_job "$job"; done |
        awk -v title="Cases that pass, $stack" '{ cases += $1; seconds += $2 }
            END { printf "%-58s %9.0f a second  target 50\n", title, cases / seconds }'
    printf '%-58s %9.0f a second\n' "With those that fail, $stack" \
        "$(jq '(.cases - .counts.not_run) / .bare.seconds' <<<"$report")"
done
