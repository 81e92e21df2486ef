#!/usr/bin/env bash
# What the fixes of packing, accumulates, reductions and requests cost the shortest calls that they watch.
# shellcheck source=tests/bench/bench.bash
source "$(dirname "$0")/bench.bash"

watched() {
    use_stack "$1"
    mended 1 "$(build tests/bench/watched_calls.c -O2)" "$2" | summarise "$3" ns none
}

watched debian-mpich pack 'Packing one int on MPICH 4.0'
watched debian-mpich free 'A message to oneself on MPICH, its request freed'
watched debian-mpich wait 'The same waited for, beside a persistent collective'
watched debian-openmpi accumulate 'Accumulating one int into oneself on Open MPI'
watched debian-openmpi reduce "An allreduce by a user's operation on Open MPI"
watched debian-openmpi shifted 'The same mended, as its data begins at offset 4'
watched debian-openmpi put 'Putting one int into oneself on Open MPI'
watched debian-openmpi broadcast 'A broadcast on one rank on Open MPI'
watched debian-mpich nobody 'A persistent send to MPI_PROC_NULL on MPICH'
