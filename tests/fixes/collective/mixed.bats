# The fixes of collectives beside ranks that lack the preload, and where they may not act.
# shellcheck source=tests/lib/test.bash
source "$BATS_TEST_DIRNAME/../../lib/test.bash"

@test "persistent-restart exchanges the messages that a bare rank expects" {
    need_stack debian-mpich
    run mixed 4 2 "$(build tests/faults/persistent/persistent_restart.c)" 1
    assert_pass
}

@test "gather-init-stale and scatter-init-restart keep the tree of an odd number of ranks" {
    need_stack debian-mpich
    run mixed 7 1 "$(build tests/faults/persistent/gather_init_stale.c)"
    assert_pass gather
    run mixed 7 2 "$(build tests/faults/persistent/scatter_init_restart.c)"
    assert_pass scatter
}

@test "the binomial root's substitute stands back where the user chose another algorithm" {
    need_stack debian-mpich
    run mended 4 MPIR_CVAR_IGATHER_INTRA_ALGORITHM=tsp_tree MPIMEND_FIX_GATHER_INIT_STALE=on \
        "$(build tests/faults/persistent/gather_init_stale.c)"
    assert_pass
    assert_contains "gather-init-stale cannot act"
}

@test "reduce-lone-root at another root tells a job that has not vouched for all its ranks" {
    need_stack debian-mpich
    local program
    program=$(build tests/faults/reduce/reduce_lone_other_root.c)
    run mended 3 MPIR_CVAR_NUM_CLIQUES=2 "$program"
    assert_contains FAIL
    assert_equal "$(grep -c 'is affected by reduce-lone-root' <<<"$output")" 1

    run mended 3 MPIR_CVAR_NUM_CLIQUES=2 MPIMEND_FIX_REDUCE_LONE_ROOT=on "$program"
    assert_pass "with its own toggle on"

    run mended 3 "$program"
    assert_output PASS # on one node it has nothing to tell
}
