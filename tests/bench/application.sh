#!/usr/bin/env bash
# A whole run of LAMMPS's melt example on Open MPI: bare, mended, checked and watched for hangs.
# Instructions are counted on one rank, where no waiting blurs them; time is taken on two.
# shellcheck source=tests/bench/bench.bash
source "$(dirname "$0")/bench.bash"

use_stack debian-openmpi && bind_ranks
lammps=(lmp -in /usr/share/lammps/examples/melt/in.melt -log none -screen none)

instructions() {
    SECONDS_ALLOWED=1200 "$@" valgrind --tool=cachegrind --cache-sim=no --cachegrind-out-file=/dev/null \
        "${lammps[@]}" 2>&1 | awk '/I +refs:/ { gsub(/,/, ""); print $NF / 1e6 }'
}

seconds() {
    local began=$EPOCHREALTIME
    "$@" "${lammps[@]}"
    awk "BEGIN { print $EPOCHREALTIME - $began }"
}

without() { seconds bare 2; }
with() { seconds mended 2 MPIMEND_ALL_RANKS=on "MPIMEND_$setting"; }

baseline=$(instructions bare 1)
for setting in CHECK=off CHECK=on HANG_AFTER=10m; do
    [[ $setting == HANG* ]] && target=1.005 || target=1.01
    echo "$baseline $(instructions mended 1 MPIMEND_ALL_RANKS=on "MPIMEND_$setting")" |
        summarise "LAMMPS on one rank, instructions, $setting" M "$target"
    in_pairs without with | line 1 | summarise "LAMMPS on two ranks, time, $setting" s "$target"
done
