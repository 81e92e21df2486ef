#!/usr/bin/env bash
# What accumulate-unsigned, shared-read-past-end and shm-split-element cost calls that would have been right.
# shellcheck source=tests/bench/bench.bash
source "$(dirname "$0")/bench.bash"

# repaired STACK CASE TITLE
repaired() {
    use_stack "$1" && bind_ranks
    mended 2 "$(build tests/bench/repairs.c -O2)" "$2" | summarise "$3" µs 1.10
}

repaired debian-openmpi maximum 'MPI_Fetch_and_op of an unsigned maximum'
repaired debian-openmpi ordered 'MPI_File_read_ordered of 4 KiB on Open MPI'
repaired debian-mpich ordered 'The same on MPICH'
repaired mpich-5.0.2 structs '10,000 structs, with a datatype made for the call'
