#!/usr/bin/env bash
# What the preload costs a call that it does not mend.
# shellcheck source=tests/bench/bench.bash
source "$(dirname "$0")/bench.bash"

one_call() {
    use_stack "$1"
    mended 1 "${@:4}" "$(build tests/bench/one_call.c -O2)" | summarise "$2" ns "$3"
}

one_call debian-mpich 'One-int reduce on MPICH, no fix active' 1.05 MPIMEND_FIX=off
one_call debian-openmpi 'One-int reduce on Open MPI, no fix active' 1.05 MPIMEND_FIX=off
one_call debian-mpich "One-int reduce on Debian's MPICH, its fixes watching" 1.15 MPIMEND_ALL_RANKS=on
one_call mpich-5.0.2 'One-int reduce on MPICH 5.0.2, its fixes watching' 1.05 MPIMEND_ALL_RANKS=on
