# What is left of pack-bottom from MPICH 4.1 on is mended only on request.
load ../../lib/test

@test "MPICH 5 packs several items from MPI_BOTTOM once the toggle is on" {
    need_stack mpich-5.0.2
    local program
    program=$(build tests/faults/datatype/pack_bottom.c)
    run mended 1 "$program"
    assert_lacks 'FAIL native, count 1'
    assert_contains 'FAIL native, count 2'
    run mended 1 MPIMEND_FIX_PACK_BOTTOM=on "$program"
    assert_pass
}
