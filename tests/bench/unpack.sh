#!/usr/bin/env bash
# The unpack engine on Open MPI 4.0.5, beside a compiled loop, the newest MPIs and the bare library.
# Within a process the two sides take turns, and each keeps its least time. That is one pair.
PAIRS=${PAIRS:-5}
# shellcheck source=tests/bench/bench.bash
source "$(dirname "$0")/bench.bash"
SECONDS_ALLOWED=600

# strided bare|mended STACK BYTES: the geometric means, over the block sizes, of the loop's time
# and the library's.
strided() {
    local tuning=-march=native
    [[ $(uname -m) == ppc* ]] && tuning=-mcpu=native
    use_stack "$2"
    "$1" 1 "$(build tests/bench/unpack_strided.c -O3 "$tuning")" "$3" |
        awk '{ loop += log($2); unpack += log($3) } END { print exp(loop / NR), exp(unpack / NR) }'
}

# The two *_samples functions print lines of a title, a target and a pair, parted by tabs.
# Another MPI runs in a process of its own, so its time is scaled by that of the loop there.
strided_samples() {
    local kib loop ours stack
    for kib in 64 1024; do
        read -r loop ours < <(strided mended openmpi-4.0.5 $((kib * 1024)))
        printf 'Strided, %s KiB, to a compiled loop\t1.10\t%s %s\n' "$kib" "$loop" "$ours"
        for stack in openmpi-4.0.5 openmpi-5.0.11 mpich-5.0.2; do
            printf 'Strided, %s KiB, to bare %s\tunder 1\t' "$kib" "$stack"
            strided bare "$stack" $((kib * 1024)) | awk "{ print \$2 * $loop / \$1, $ours }"
        done
    done
}

# The larger message outgrows the caches. Its growth when whole, with no place to find, shows how
# much of its growth in fragments is due to that.
shape_samples() {
    use_stack openmpi-4.0.5
    mended 1 "$(build tests/bench/unpack_shapes.c -O2 -lopen-pal -ldl)" | awk -F '\t' '
        { print $1 ": " $2 ", to bare\t1\t" $3, $4; bare[$1, $2] = $3; mended[$1, $2] = $4 }
        sub(/ x10$/, "", $1) && $2 != "used once" {
            print "Ten times the size, " $2 ": mended, to itself\t10\t" mended[$1, $2], $4
            print "Ten times the size, " $2 ": bare, to itself\tnone\t" bare[$1, $2], $3
        }'
}

samples=$(for ((pair = 0; pair < PAIRS; pair++)); do strided_samples && shape_samples; done)
cut -f 1,2 <<<"$samples" | awk '!seen[$0]++' | while IFS=$'\t' read -r title target; do
    awk -F '\t' -v title="$title" '$1 == title { print $3 }' <<<"$samples" | summarise "$title" ns "$target"
done
