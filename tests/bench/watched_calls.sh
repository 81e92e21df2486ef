#!/usr/bin/env bash
# What the fixes of packing, accumulates, reductions and requests cost the shortest calls that they watch.
# shellcheck source=tests/bench/bench.bash
source "$(dirname "$0")/bench.bash"

# watched STACK CASE TITLE [RANKS TARGET]
watched() {
    use_stack "$1" && bind_ranks
    mended "${4-1}" "$(build tests/bench/watched_calls.c -O2)" "$2" | summarise "$3" ns "${5-1.10}"
}

watched debian-mpich pack 'Packing one int on MPICH 4.0'
watched debian-mpich free 'A message to oneself on MPICH, its request freed'
watched debian-mpich wait 'The same waited for, beside a persistent collective'
watched debian-openmpi accumulate 'Accumulating one int into oneself on Open MPI'
watched debian-openmpi reduce "An allreduce by a user's operation on Open MPI"
watched debian-openmpi shifted 'The same, with its data at offset 4' 1 3
watched debian-openmpi shifted 'The same on two ranks, where it is mended' 2 3
watched debian-openmpi put 'Putting one int into oneself on Open MPI'
watched debian-openmpi broadcast 'A broadcast on one rank on Open MPI'
watched debian-mpich nobody 'A persistent send to MPI_PROC_NULL on MPICH'
