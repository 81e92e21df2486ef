# No stack loses a reproducer that it passes bare: not with every fix forced on, and not when some
# ranks lack the preload. The bare run is needed only to explain a failure.
# shellcheck shell=bash disable=SC2154 # `run` sets output
# shellcheck source=tests/lib/fault.bash
source "$(dirname "${BASH_SOURCE[0]}")/../lib/fault.bash"

# The reproducers that use this kind of stack.
reproducers() {
    local source kind wanted=mpi
    [[ $STACK == *oshmem* ]] && wanted=oshmem
    [[ $STACK == *libfabric* ]] && wanted=libfabric
    for source in "$ROOT"/tests/faults/*/*.c; do
        kind=$(sed -En 's/^ \* (fails|healthy|idle|refused) on:.*(oshmem|libfabric).*/\2/p' "$source" | head -n 1)
        [[ ${kind:-mpi} != "$wanted" ]] || basename "$source" .c
    done
}

# A race may pass bare by luck, so bare must pass as often as the reproducer says that it takes.
passes_bare() {
    local try
    for ((try = 0; try < ${TRIES:-1}; try++)); do
        SECONDS_ALLOWED=${HANG_SECONDS:-60} run bare "$RANKS" "${ENVIRONMENT[@]}" "$PROGRAM"
        passed || return
    done
}

count_as_skipped() {
    echo "# skipped: $1 on $STACK: $2" >&3
}

# Returns false for a reproducer that its head says fails here, or that does not build here.
prepare() {
    read_fault "$1"
    [[ " $(head_of 'fails on') $(head_of 'also fails on') " != *" $STACK "* ]] || return
    PROGRAM=$(build "$SOURCE" "${LINKS[@]}" 2>build.log) && return
    count_as_skipped "$1" "it does not build: $(grep -Eom 1 '(error:|undefined reference).*' build.log)"
    return 1
}

judge() {
    local seen=$output
    if [[ $seen == *SETUP* ]]; then
        count_as_skipped "$1" "$(grep -om 1 'SETUP.*' <<<"$seen" | sed 's/\(.\)SETUP.*/\1/')"
        return
    fi
    RUNS=$((RUNS + 1))
    passed || ! passes_bare || HARMED+=("$1: $seen")
}

conclude() {
    ((RUNS > 0 && ${#HARMED[@]} == 0)) || fail "of $RUNS runs, these pass bare only:" "${HARMED[@]}"
}

forced() {
    need_stack "$1"
    RUNS=0 HARMED=()
    for name in $(reproducers); do
        prepare "$name" || continue
        SECONDS_ALLOWED=60 run mended "$RANKS" "${ENVIRONMENT[@]}" MPIMEND_FIX=on MPIMEND_ALL_RANKS=on "$PROGRAM"
        judge "$name"
    done
    conclude
}

some_bare() {
    need_stack "$1"
    RUNS=0 HARMED=()
    for name in $(reproducers); do
        prepare "$name" || continue
        for ((rank = 0; rank < RANKS && RANKS > 1; rank++)); do
            SECONDS_ALLOWED=60 run mixed "$RANKS" "$rank" "${ENVIRONMENT[@]}" MPIMEND_FIX=on "$PROGRAM"
            judge "$name with rank $rank bare"
        done
    done
    conclude
}
