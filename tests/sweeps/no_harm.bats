# No stack loses a reproducer that it passes bare: not with every fix forced on, and not when some
# ranks lack the preload. The bare run is needed only to explain a failure.
load ../lib/fault

# The reproducers that use this kind of stack.
reproducers() {
    local source kind wanted=mpi
    [[ $STACK == *oshmem* ]] && wanted=oshmem
    [[ $STACK == *libfabric* ]] && wanted=libfabric
    for source in "$ROOT"/tests/faults/*.c; do
        kind=$(sed -En 's/^ \* (fails|healthy) on:.*(oshmem|libfabric).*/\2/p' "$source" | head -n 1)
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

# Returns false for a reproducer that does not build here, or that its head says fails here.
prepare() {
    read_fault "$1"
    [[ " $(head_of 'fails on') $(head_of 'also fails on') " != *" $STACK "* ]] &&
        PROGRAM=$(build "$SOURCE" "${LINKS[@]}" 2>/dev/null)
}

judge() {
    local seen=$output
    RUNS=$((RUNS + 1))
    passed || [[ $seen == *SETUP* ]] || ! passes_bare || HARMED+=("$1: $seen")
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

@test "every fix forced on over debian-mpich" { forced debian-mpich; }
@test "every fix forced on over debian-openmpi" { forced debian-openmpi; }
@test "every fix forced on over debian-oshmem" { forced debian-oshmem; }
@test "every fix forced on over debian-libfabric" { forced debian-libfabric; }
@test "every fix forced on over mpich-3.4.3" { forced mpich-3.4.3; }
@test "every fix forced on over mpich-4.0.3" { forced mpich-4.0.3; }
@test "every fix forced on over mpich-4.1.1" { forced mpich-4.1.1; }
@test "every fix forced on over mpich-4.1.2" { forced mpich-4.1.2; }
@test "every fix forced on over mpich-4.3.2" { forced mpich-4.3.2; }
@test "every fix forced on over mpich-5.0.2" { forced mpich-5.0.2; }
@test "every fix forced on over abi-mpich-5.0.2" { forced abi-mpich-5.0.2; }
@test "every fix forced on over openmpi-4.0.1" { forced openmpi-4.0.1; }
@test "every fix forced on over openmpi-4.0.5" { forced openmpi-4.0.5; }
@test "every fix forced on over openmpi-4.1.1" { forced openmpi-4.1.1; }
@test "every fix forced on over openmpi-4.1.6" { forced openmpi-4.1.6; }
@test "every fix forced on over openmpi-5.0.5" { forced openmpi-5.0.5; }
@test "every fix forced on over openmpi-5.0.11" { forced openmpi-5.0.11; }
@test "every fix forced on over oshmem-4.1.6" { forced oshmem-4.1.6; }
@test "every fix forced on over oshmem-5.0.11" { forced oshmem-5.0.11; }
@test "every fix forced on over libfabric-1.22.0" { forced libfabric-1.22.0; }
@test "each rank bare in turn on debian-mpich" { some_bare debian-mpich; }
@test "each rank bare in turn on debian-openmpi" { some_bare debian-openmpi; }
@test "each rank bare in turn on mpich-5.0.2" { some_bare mpich-5.0.2; }
@test "each rank bare in turn on oshmem-5.0.11" { some_bare oshmem-5.0.11; }
