#!/usr/bin/env bash
# The mended in-place reduce on MPICH 4.1.1, against the release that has upstream's fix.
# shellcheck source=tests/bench/bench.bash
source "$(dirname "$0")/bench.bash"

sizes=(8 512 2048 4096 32768 262144 2097152 16777216 67108864)

on() {
    use_stack "$1" && bind_ranks
    "$2" 2 "$(build tests/bench/reduce.c -O2)" "${sizes[@]}"
}
upgraded() { on mpich-4.1.2 bare; }
not_upgraded() { on mpich-4.1.1 mended; }

# No data goes through libfabric here, but each wait polls it. The two packages embed different
# releases of it, and 4.1.1's tcp provider is much slower to poll.
export FI_SOCKETS_IFACE=lo
for FI_PROVIDER in tcp sockets; do
    pairs=$(in_pairs upgraded not_upgraded)
    for i in "${!sizes[@]}"; do
        line $((i + 1)) <<<"$pairs" |
            summarise "In-place reduce of ${sizes[i]} B, over $FI_PROVIDER" ns "$( ((sizes[i] < 2097152)) && echo 1.10 || echo 1.05)"
    done
done
