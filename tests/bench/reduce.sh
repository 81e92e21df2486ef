#!/usr/bin/env bash
# The mended in-place reduce on MPICH 4.1.1, against the release that has upstream's fix. The two
# packages differ in more than that fix, so the repair is also forced on over the later one.
# shellcheck source=tests/bench/bench.bash
source "$(dirname "$0")/bench.bash"

sizes=(8 512 2048 4096 32768 262144 2097152 16777216 67108864)

on() {
    use_stack "$1" && bind_ranks
    "$2" 2 "${@:3}" "$(build tests/bench/two_ranks.c -O2)" "${sizes[@]}"
}
upgraded() { on mpich-4.1.2 bare; }
on_4.1.1() { on mpich-4.1.1 mended; }
on_4.1.2() { on mpich-4.1.2 mended MPIMEND_FIX_REDUCE_IN_PLACE=on; }

for release in 4.1.1 4.1.2; do
    pairs=$(in_pairs upgraded "on_$release")
    for i in "${!sizes[@]}"; do
        line $((i + 1)) <<<"$pairs" |
            summarise "In-place reduce of ${sizes[i]} B, mended $release to bare 4.1.2" ns 1.10
    done
done
