#!/usr/bin/env bash
# What one round of each everyday operation costs rank 0, on 4 and on 40 ranks: the instructions of
# the fixes, their calls to other libraries, and the instructions of the wrappers. The last grow with
# the library's own messages and polls, some of which pass through a wrapper.
# usage: [STACKS=...] [SIZES=...] everyday_counts.sh [FOLDER]; callgrind's files stay in FOLDER.
# shellcheck source=tests/bench/bench.bash
source "$(dirname "$0")/bench.bash"

unset SPIN
export OMPI_MCA_mpi_yield_when_idle=1
folder=${1:-$(mktemp -d)}
[[ ${1-} ]] || trap 'rm -rf "$folder"' EXIT
read -ra sizes <<<"${SIZES:-4 40}"

counts() {
    local rank=("${RANK_ENV[@]}" "$(preload "$LIBRARY")" MPIMEND_ALL_RANKS=on) file=$folder/$STACK.$1
    SECONDS_ALLOWED=900 start_job -n 1 "${rank[@]}" valgrind -q --tool=callgrind --instr-atstart=no \
        --combine-dumps=yes --compress-strings=no --callgrind-out-file="$file" "$program" "$folder/data" \
        : -n $(($1 - 1)) "${rank[@]}" "$program" "$folder/data" >&2
    awk '
        /^desc: Trigger:/ { name = /Client Request/ ? $NF : ""; fixes = calls = wrappers = 0 }
        /^ob=/ { is_ours = /libmpimend/ }
        /^fl=/ { is_wrapper = /generated/ }
        /^cob=/ { leaves = !/libmpimend/ }
        /^calls=/ { calls += is_ours && !is_wrapper && leaves ? substr($1, 7) : 0; leaves = 0; getline; next }
        /^[0-9+*-]/ && is_ours { if (is_wrapper) wrappers += $2; else fixes += $2 }
        /^totals:/ && name { printf "%-24s %6d %4d %6d\n", name, fixes, calls, wrappers }' "$file"
}

for stack in ${STACKS:-debian-openmpi debian-mpich}; do
    use_stack "$stack"
    program=$(build tests/bench/everyday_counts.c -O2 "$ROOT/tests/bench/everyday_operations.c")
    for size in "${sizes[@]}"; do
        counts "$size" >"$folder/counts.$size"
    done
    echo "$stack: fixes, their calls and wrappers, on ${sizes[*]} ranks"
    (cd "$folder" && paste "${sizes[@]/#/counts.}") | sed -E 's/\t[a-z0-9_]+/  |/g; s/[|] {8,}/| /g'
done
