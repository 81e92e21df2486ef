load ../../lib/test

@test "duplicates of two communicators, begun in opposite orders, complete under idup-overlap" {
    for stack in debian-openmpi openmpi-5.0.11; do
        need_stack "$stack"
        run mended 2 MPIMEND_ALL_RANKS=on MPIMEND_VERBOSE=on "$(build tests/fixes/runtime/idup_crossed.c)"
        assert_pass
        assert_contains 'idup-overlap mended 40 calls'
    done
}
