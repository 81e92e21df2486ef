#!/usr/bin/env bash
# The mended in-place reduce on MPICH 4.1.1, against the release that has upstream's fix.
# shellcheck source=tests/bench/bench.bash
source "$(dirname "$0")/bench.bash"

sizes=(8 512 2048 4096 32768 262144 2097152 16777216 67108864)

on() {
    use_stack "$1" && bind_ranks
    "$2" 2 "$(build tests/bench/two_ranks.c -O2)" "${sizes[@]}"
}
upgraded() { on mpich-4.1.2 bare; }
repaired() { on mpich-4.1.1 mended; }

pairs=$(in_pairs upgraded repaired)
for i in "${!sizes[@]}"; do
    line $((i + 1)) <<<"$pairs" | summarise "In-place reduce of ${sizes[i]} B, against bare MPICH 4.1.2" ns 1.10
done
