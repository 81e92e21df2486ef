#!/bin/bash
# What the diagnostic mode and the watch for hangs add to one call.
set -eu
# shellcheck source=tests/lib/stack.bash
source "$(dirname "$0")/../lib/stack.bash"

echo 'Nanoseconds for a call on one rank: bare, and added (median, quartiles and ratio of 201 rounds)'
for stack in debian-openmpi debian-mpich; do
    use_stack "$stack"
    program=$(build tests/bench/check.c -O2)
    for level in off on; do
        echo "$stack, MPIMEND_CHECK=$level"
        SPIN=1 mended 1 MPIMEND_FIX=off MPIMEND_CHECK="$level" "$program"
    done
    for fix in off auto; do
        echo "$stack, MPIMEND_HANG_AFTER=10m MPIMEND_FIX=$fix"
        SPIN=1 mended 1 MPIMEND_FIX="$fix" MPIMEND_HANG_AFTER=10m "$program"
    done
done
