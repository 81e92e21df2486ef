#!/usr/bin/env bash
# The unpack engine on Open MPI 4.0.5, beside a compiled loop, the newest MPIs and the bare library.
# Within a process the two sides take turns, and each keeps its least time. A figure is the median
# over ROUNDS processes, with the least and the greatest.
set -euo pipefail

# shellcheck source=tests/lib/stack.bash
source "$(dirname "$0")/../lib/stack.bash"
ROUNDS=${ROUNDS:-5}
SECONDS_ALLOWED=600

# strided bare|mended STACK BYTES: the geometric mean, over the block sizes, of its time to the loop's.
strided() {
    local tuning=-march=native
    [[ $(uname -m) == ppc* ]] && tuning=-mcpu=native
    use_stack "$2"
    "$1" 1 "$(build tests/bench/unpack_strided.c -O3 "$tuning")" "$3" |
        awk '{ sum += log($3 / $2) } END { print exp(sum / NR) }'
}

# The two *_samples functions print a line for each sample: a label, a tab and a ratio.
strided_samples() {
    local kib ours stack theirs
    for kib in 64 1024; do
        ours=$(strided mended openmpi-4.0.5 $((kib * 1024)))
        printf '%s KiB, to a loop compiled for each size (target 1.10)\t%s\n' "$kib" "$ours"
        for stack in openmpi-4.0.5 openmpi-5.0.11 mpich-5.0.2; do
            theirs=$(strided bare "$stack" $((kib * 1024)))
            awk "BEGIN { print \"$kib KiB, to bare $stack (target under 1)\t\" $ours / $theirs }"
        done
    done
}

# The larger message outgrows the caches. Its growth when whole, with no place to find, shows how
# much of its growth in fragments is due to that.
shape_samples() {
    use_stack openmpi-4.0.5
    mended 1 "$(build tests/bench/unpack_shapes.c -O2 -lopen-pal -ldl)" | awk -F '\t' '
        { print $1 ": " $2 "\t" $4 / $3; bare[$1, $2] = $3; mended[$1, $2] = $4 }
        sub(/ x10$/, "", $1) && $2 != "used once" {
            growth = growth "ten times the size, " $2 ": mended, to itself\t" $4 / mended[$1, $2] "\n"
            growth = growth "ten times the size, " $2 ": bare, to itself\t" $3 / bare[$1, $2] "\n"
        }
        END { printf "%s", growth }'
}

summarize() {
    local round
    for ((round = 0; round < ROUNDS; round++)); do "$1"; done | awk -F '\t' '
        !($1 in count) { labels[++label_count] = $1 }
        {
            for (i = ++count[$1]; i > 1 && sorted[$1, i - 1] > $2 + 0; i--)
                sorted[$1, i] = sorted[$1, i - 1]
            sorted[$1, i] = $2 + 0
        }
        END {
            for (i = 1; i <= label_count; i++) {
                label = labels[i]; n = count[label]
                printf "  %-58s %6.2f  (%.2f to %.2f)\n", label, sorted[label, int((n + 1) / 2)],
                    sorted[label, 1], sorted[label, n]
            }
        }'
}

echo 'Strided unpack on mended Open MPI 4.0.5, blocks of 4 B to 4 KiB, geometric mean of the time:'
summarize strided_samples
echo 'Time of each shape on mended Open MPI 4.0.5, to bare (target 1 or less):'
summarize shape_samples
