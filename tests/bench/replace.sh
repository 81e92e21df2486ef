#!/usr/bin/env bash
# What sendrecv-replace-split costs calls that would have been right. It acts from 8 kB on.
# shellcheck source=tests/bench/bench.bash
source "$(dirname "$0")/bench.bash"

use_stack mpich-5.0.2
for structs in 1 1000 100000; do
    mended 2 "$(build tests/bench/replace.c -O2)" "$structs" | summarise "MPI_Sendrecv_replace of $structs structs" µs 1.10
done
