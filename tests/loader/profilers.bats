# A profiler sees each of the program's calls once and none of ours, and each is mended once.
load loader

# profiled STACK before|after WANTED [FLAG...]
profiled() {
    need_stack "$1"
    profiler=$(build tests/loader/profiler.c -O2 -shared -fPIC "${@:4}")
    [[ $2 == before ]] && order=("$profiler" "$LIBRARY") || order=("$LIBRARY" "$profiler")
    run launch 2 "$(preload "${order[@]}")" "${COUNTED[@]}" "$(build tests/loader/plain.c)"
    assert_reached
    assert_contains "profile: reduces=1 barriers=1 foreign=0$3"
}

by_next=('-DNEXT_PREFIX="MPI_"' -DNEXT_SCOPE=RTLD_NEXT)

@test "a PMPI profiler before us" {
    profiled debian-mpich before ' in_place=1'
    profiled debian-openmpi before ' in_place=1'
}

@test "a PMPI profiler after us sees the program's own arguments" {
    profiled debian-mpich after ' in_place=1'
    profiled debian-openmpi after ' in_place=1'
}

@test "a profiler before us that goes on by RTLD_NEXT" {
    profiled debian-mpich before ' in_place=1' "${by_next[@]}"
}

@test "a profiler after us that goes on by RTLD_NEXT" {
    profiled debian-mpich after '' "${by_next[@]}"
    profiled debian-openmpi after '' "${by_next[@]}"
}

@test "a profiler after us that finds PMPI_ by dlsym comes back, and no hook runs twice" {
    need_stack debian-openmpi
    profiler=$(build tests/loader/profiler.c -O2 -shared -fPIC '-DNEXT_PREFIX="PMPI_"' -DNEXT_SCOPE=RTLD_DEFAULT)
    run launch 2 "$(preload "$LIBRARY" "$profiler")" "${COUNTED[@]}" MPIMEND_CHECK=collective "$(build tests/loader/plain.c)"
    assert_reached
    assert_contains 'profile: reduces=1 barriers=1 foreign=0'
}

@test "a profiler linked into the program" {
    need_stack debian-mpich
    run mended 2 "${COUNTED[@]}" "$(build tests/loader/plain.c "$ROOT/tests/loader/profiler.c")"
    assert_reached
    assert_contains 'profile: reduces=1 barriers=1 foreign=0 in_place=1'
}

@test "with two copies of the preload, the first does the work" {
    need_stack debian-mpich
    sed 's/libmpimend\.so/libmpimend.s2/' "$LIBRARY" >second.so
    run launch 2 "$(preload "$LIBRARY" "$PWD/second.so")" "${COUNTED[@]}" "$(build tests/loader/plain.c)"
    assert_reached
    assert_equal "$(grep -c 'rank 1: reduce-in-place is active' <<<"$output")" 1
}
