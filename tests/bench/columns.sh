#!/usr/bin/env bash
# What the copy of gather-columns costs calls that would have been right. It acts from three ranks on.
# shellcheck source=tests/bench/bench.bash
source "$(dirname "$0")/bench.bash"

export OMPI_MCA_mpi_yield_when_idle=1
use_stack debian-openmpi
for call in gather allgather; do
    for ints in 16 4096 262144; do
        mended 4 "$(build tests/bench/columns.c -O2)" "$call" "$ints" | summarise "$call of $ints ints in columns" µs 1.10
    done
done
