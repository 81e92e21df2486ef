# The diagnostic mode's rules for OpenSHMEM.
load ../../lib/test

misuse() {
    run mended 2 MPIMEND_CHECK=on "${@:2}" "$(build tests/fixes/shmem/misuse.c)" "$1"
}

@test "an atomic's PE out of range is named with its line before the library aborts" {
    need_stack debian-oshmem
    misuse pe-high
    assert_contains '[shmem-pe-out-of-range] shmem_long_atomic_add: pe is 2; expected 0 to 1'
    assert_contains "misuse.c:$(grep -n shmem_long_atomic_add "$ROOT/tests/fixes/shmem/misuse.c" | cut -d: -f1)"
    misuse pe-negative
    assert_contains '[shmem-pe-out-of-range] shmem_long_finc: pe is -1; expected 0 to 1'
}

@test "an atomic's target that is not symmetric is named" {
    need_stack debian-oshmem
    misuse stack
    assert_contains '[shmem-not-symmetric] shmem_ctx_long_atomic_compare_swap: target is 0x'
    misuse null-atomic
    assert_contains '[shmem-not-symmetric] shmem_double_atomic_set: target is NULL'
}

@test "an unaligned atomic is named and goes on, or ends the job if asked to" {
    need_stack debian-oshmem
    misuse unaligned
    assert_status 0
    assert_contains '[shmem-not-aligned] shmem_long_atomic_fetch: target is 0x'
    assert_contains 'expected a multiple of 8'
    misuse unaligned MPIMEND_ON_MISUSE=abort
    assert_failure
    assert_lacks 'went on'
}

@test "the rules cover OpenSHMEM 1.5's non-blocking atomics" {
    need_stack oshmem-5.0.11
    misuse nbi
    assert_contains '[shmem-not-symmetric] shmem_size_atomic_fetch_nbi'
}

@test "correct atomics on the heap and on static data raise no finding" {
    local stack
    for stack in debian-oshmem oshmem-5.0.11; do
        need_stack "$stack"
        run mended 2 MPIMEND_CHECK=on "$(build tests/faults/shmem/shmem_set_real.c)"
        assert_pass "on $stack"
        assert_lacks mpimend
    done
}
