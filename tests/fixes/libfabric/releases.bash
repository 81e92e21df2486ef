# What every packaged release of libfabric is put through.
# shellcheck shell=bash

agrees_with_model() {
    need_stack "$1"
    local seed model
    model=$(build tests/fixes/libfabric/model.c)
    run bare 1 "$model" 1 20000
    assert_failure
    assert_lacks SETUP
    for seed in 1 2 3; do
        run mended 1 MPIMEND_ALL_RANKS=on "$model" "$seed" 20000
        assert_output PASS
    done
    run mended 1 MPIMEND_ALL_RANKS=on MPIMEND_FIX=on "$model" 4 20000
    assert_pass 'with every fix forced on'
}

runs_a_collective() {
    need_stack "$1"
    local collective
    collective=$(build tests/fixes/libfabric/collective.c)
    run mended 1 "$collective"
    assert_output PASS
    run mended 1 MPIMEND_ALL_RANKS=on "$collective" algebra
    assert_output PASS
}
