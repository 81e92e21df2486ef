# Open MPI gives short accumulates to the transport's atomics, which are wrong for several types.
load ../../lib/test

@test "every accumulate agrees with a local reduction once it is mended" {
    for stack in debian-openmpi openmpi-5.0.11; do
        need_stack "$stack"
        program=$(build tests/fixes/rma/every_operation.c)
        run bare 2 "$program"
        assert_contains 'FAIL rank 1, '
        run mended 2 "$program"
        assert_pass "on $stack"
    done
}

@test "the copy of an operation serves the other components in a renamed window" {
    need_stack debian-openmpi
    run mended 3 MPIMEND_VERBOSE=on OMPI_MCA_osc=pt2pt,sm "$(build tests/harm/maxima_together.c)"
    assert_pass
    assert_contains 'accumulate-unsigned mended'
}
