# What mpimend knows of Intel MPI and MVAPICH, and what it does not claim.
load states

@test "scan, the log and --require agree that a vendor's fault is mended" {
    use_fault darray_cyclic_block intel-2021.17.0
    assert_mended
    run "$MPIMEND" scan "$PROGRAM"
    assert_contains 'Intel(R) MPI Library 2021.17'
    use_fault dist_graph_edges_hang mvapich-4.1
    assert_mended
    run "$MPIMEND" scan "$PROGRAM"
    assert_contains 'MVAPICH 4.1'
}

@test "a fault that was not seen on a vendor's MPI is not called absent" {
    use_fault reduce_in_place mvapich-4.1
    run_fault "MPIMEND_REQUIRE=$FIX"
    assert_lacks PASS
    assert_contains 'does not know whether this library has the fault'
}

@test "a fix that needs every rank only on a vendor's MPI warns there without them" {
    use_fault scatter_init_restart mvapich-4.1
    run_fault MPIMEND_ALL_RANKS=off
    assert_contains "is affected by $FIX"
    assert_lacks PASS
}

@test "reduce-in-place, forced on over Intel MPI, leaves the gaps alone" {
    use_fault reduce_gaps intel-2021.17.0
    run_fault MPIMEND_FIX_REDUCE_IN_PLACE=on MPIMEND_VERBOSE=on
    assert_pass
    assert_contains 'reduce-in-place mended'
}

@test "a later release of a vendor, a stand-in with another banner, is passed through" {
    use_fault dist_graph_edges_hang mvapich-4.1
    mkdir altered
    sed -z 's/^4\.1$/4.9/' "$STACK_PREFIX/lib/libmpi.so.0" >altered/libmpi.so.0
    LD_LIBRARY_PATH=$PWD/altered:$STACK_PREFIX/lib run mended 1 MPIMEND_ALL_RANKS=on MPIMEND_VERBOSE=on \
        "$(build tests/loader/plain.c)"
    assert_contains 'found MVAPICH 4.9'
    assert_lacks 'is active'
}
