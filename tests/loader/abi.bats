# What the library needs and exports, and its ABI tables.
load loader

@test "the constants match the headers of the oldest and newest release of each ABI" {
    for stack in debian-mpich debian-openmpi mpich-3.4.3 mpich-5.0.2 abi-mpich-5.0.2 openmpi-4.0.1 openmpi-5.0.11; do
        need_stack "$stack"
        run "$(build tests/loader/abi.c)"
        assert_pass "on $stack"
    done
}

@test "the library needs only libc" {
    run readelf --dynamic "$LIBRARY"
    assert_contains '[libc.so.6]'
    assert_equal "$(grep NEEDED <<<"$output" | grep -Ev 'libc\.so|ld-linux|libdl\.so|libpthread\.so')" ''
}

@test "it exports only names of the mended libraries, and none that programs probe MPI by" {
    run nm --dynamic --defined-only --just-symbols "$LIBRARY"
    assert_contains PMPI_Reduce_c
    ours='^(P?MPIX?_|p?shmem_|p?start_pes|p?shfree|p?shmalloc|fi_|FABRIC_|uc[pt]_|opal_|ompi_|mca_sharedfp_|p?mpix?_i?neighbor_alltoallw|ompix_neighbor_|mpimend_version|MPIMEND|dlclose$|__asan_default_options$)'
    assert_equal "$(grep -Ev "$ours" <<<"$output")" ''
    assert_equal "$(grep -E 'MPI_(Initialized|Finalized|Comm_rank|Comm_size)$' <<<"$output")" ''
}

@test "every MPI name that it exports is one that MPICH or Open MPI has" {
    need_stack mpich-5.0.2
    nm --dynamic --defined-only --just-symbols "$STACK_PREFIX/lib/libmpi.so" \
        "$(pkg-config --variable=libdir ompi-c)/libmpi.so" | sort -u >theirs
    nm --dynamic --defined-only --just-symbols "$LIBRARY" | grep -E '^P?MPIX?_' | sort -u >ours
    assert_equal "$(comm -23 ours theirs)" ''
}

@test "plain make names a missing header and its package" {
    mkdir -p include/rdma
    echo '#error not installed' >include/rdma/fi_collective.h
    run make -C "$ROOT" BUILD="$PWD/build" CPPFLAGS="-I$PWD/include"
    assert_failure
    assert_contains 'needs <rdma/fi_collective.h>: install libfabric-dev'
}
