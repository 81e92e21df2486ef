# The table of MPI objects, a library's life, and the order of hooks.
load ../lib/test

@test "the last MPI_Session_finalize ends the library's life: a kept request is let go" {
    need_stack debian-mpich
    run mended 2 MPIMEND_VERBOSE=on "$(build tests/objects/sessions.c)"
    assert_pass
    assert_contains 'freed-self-request mended 1 call'
    assert_contains 'ineighbor-periodic mended 1 call'
}

@test "fixes and checks begin again with each life of the library" {
    for stack in mpich-4.3.2 mpich-5.0.2; do
        need_stack "$stack"
        run mended 2 MPIMEND_FIX=on MPIMEND_CHECK=on MPIMEND_VERBOSE=on "$(build tests/objects/sessions.c)" 3
        assert_pass "on $stack"
        assert_contains 'freed-self-request mended 3 calls'
        assert_lacks misuse
    done
}

@test "MPI_Request_get_status_all, _any and _some follow requests, and exist on any MPI" {
    for stack in mpich-5.0.2 abi-mpich-5.0.2 debian-mpich debian-openmpi; do
        need_stack "$stack"
        run mended 1 "$(build tests/objects/request_status.c)"
        assert_pass "on $stack"
    done
}

@test "two faults meet in one call, and their hooks run in the order of their rows" {
    need_stack debian-mpich
    program=$(build tests/objects/two_faults.c)
    both=(MPIR_CVAR_NUM_CLIQUES=2 MPIMEND_ALL_RANKS=on MPIMEND_VERBOSE=on)
    run mended 3 "${both[@]}" "$program"
    assert_pass
    # The adjusting fix saw the program's MPI_IN_PLACE before the replacing one took the call over.
    assert_contains 'rank 0: reduce-in-place mended 1 call'
    assert_contains 'rank 0: reduce-lone-root mended 1 call'
    run mended 3 "${both[@]}" MPIMEND_FIX_REDUCE_LONE_ROOT=off "$program"
    assert_contains 'FAIL the sum'
}
