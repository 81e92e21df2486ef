load ../../lib/test

# errors CASE [NAME=VALUE]
errors() {
    need_stack debian-mpich
    run mended 2 "${@:2}" "$(build tests/fixes/reduce/in_place_errors.c)" "$1"
    assert_pass
}

@test "MPI_IN_PLACE off the root raises MPI_ERR_BUFFER, and the cause is named" {
    errors off-root
    assert_contains 'MPI_Reduce: rank 1 gave MPI_IN_PLACE, which only the root (0) may give'
}

@test "without memory for the copy, the handler gets MPI_ERR_NO_MEM" {
    errors no-memory MPIMEND_FIX_REDUCE_IN_PLACE=on
}

@test "an in-place reduce needs at most one copy, at the root alone, and does not keep it" {
    errors one-copy MPIMEND_FIX_REDUCE_IN_PLACE=on
}

@test "on one node with the default tuning, it needs none, and equal buffers are still refused" {
    errors no-copy
}
