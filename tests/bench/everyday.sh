#!/usr/bin/env bash
# Everyday operations on two ranks, mended against bare: each ratio, their geometric mean and the worst.
# usage: [STACKS=...] [PAIRS=N] [WITH='NAME=VALUE...'] everyday.sh [OPERATION...]
# WITH adds settings for the mended side. WITH=LD_PRELOAD= makes it bare too, which shows the noise.
# shellcheck source=tests/bench/bench.bash
source "$(dirname "$0")/bench.bash"

folder=$(mktemp -d)
trap 'rm -rf "$folder"' EXIT
mkfifo "$folder"/{0,1}.{0,1}
read -ra settings <<<"MPIMEND_ALL_RANKS=on ${WITH-}"

# For each operation "NAME bare mended": the turn whose ratio is the median of one pair of jobs.
pair_of_jobs() {
    bare 2 "$program" "$folder" $(($1 % 2)) "${@:2}" >"$folder/bare" &
    mended 2 "${settings[@]}" "$program" "$folder" $((1 - $1 % 2)) "${@:2}" >"$folder/mended"
    wait $!
    paste -d ' ' "$folder/bare" "$folder/mended" | awk '{ print $1, $2, $4, $4 / $2 }' | sort -k1,1 -k4g |
        awk '++turn[$1] == 5 { print $1, $2, $3 }'
}

for stack in ${STACKS:-debian-openmpi debian-mpich openmpi-5.0.11 mpich-5.0.2 intel-2021.17.0}; do
    use_stack "$stack" && bind_ranks
    program=$(build tests/bench/everyday.c -O2 "$ROOT/tests/bench/everyday_operations.c")
    for ((pair = 0; pair < PAIRS; pair++)); do
        pair_of_jobs "$pair" "$@"
    done >"$folder/pairs"
    cut -d ' ' -f 1 "$folder/bare" | uniq | while read -r name; do
        line "$name" <"$folder/pairs" | summarise "$name on $stack" ns 1.10
    done | awk -v stack="$stack" '
        { print; logs += log($9); if ($9 > worst) { worst = $9; name = $1 } }
        END { printf "%s: geometric mean of %d %.3f (target 1.02), worst %.3f, %s\n\n", stack, NR, exp(logs / NR), worst, name }'
done
