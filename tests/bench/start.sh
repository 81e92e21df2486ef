#!/usr/bin/env bash
# What the preload costs a process that never uses MPI, against an empty preloaded library.
# shellcheck source=tests/bench/bench.bash
source "$(dirname "$0")/bench.bash"

empty=$BUILD/tests/empty.so
cc -shared -o "$empty" -x c /dev/null
cc -O2 -o "$BUILD/tests/spawn" "$ROOT/tests/bench/spawn.c"
taskset -c 0 "$BUILD/tests/spawn" "LD_PRELOAD=$empty" "LD_PRELOAD=$LIBRARY" |
    summarise 'Start of /bin/true' us 1.05

memory() { LD_PRELOAD=$1 grep Anonymous: /proc/self/smaps_rollup | tr -dc '0-9\n'; }
without() { memory "$empty"; }
with() { memory "$LIBRARY"; }
in_pairs without with | line 1 | summarise 'Private memory of a small process' KiB '200 KiB more'
