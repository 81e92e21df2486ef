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

without() { bare 2 "$program"; }
with() { mended 2 MPIMEND_ALL_RANKS=on "$program"; }

for stack in debian-mpich debian-openmpi; do
    use_stack "$stack" && bind_ranks
    program=$(build tests/bench/two_ranks.c -O2)
    pairs=$(in_pairs without with)
    line 1 <<<"$pairs" | summarise "Ping-pong on $stack" ns 1.03
    line 2 <<<"$pairs" | summarise "A message of a stream on $stack" ns 1.03
    line 3 <<<"$pairs" | summarise "Allreduce on $stack" ns 1.03
done
