#!/bin/bash
# What the diagnostic mode costs the everyday operations, and what the watch for hangs adds to a call.
set -eu
# shellcheck source=tests/lib/stack.bash
source "$(dirname "$0")/../lib/stack.bash"

echo 'With MPIMEND_CHECK=on'
STACKS='debian-openmpi debian-mpich' WITH=MPIMEND_CHECK=on "$(dirname "$0")/everyday.sh"

echo 'Nanoseconds for a call on one rank: bare, and added (median, quartiles and ratio of 201 rounds)'
for stack in debian-openmpi debian-mpich; do
    use_stack "$stack"
    program=$(build tests/bench/check.c -O2)
    for fix in off auto; do
        echo "$stack, MPIMEND_HANG_AFTER=10m MPIMEND_FIX=$fix"
        SPIN=1 mended 1 MPIMEND_FIX="$fix" MPIMEND_HANG_AFTER=10m "$program"
    done
done
