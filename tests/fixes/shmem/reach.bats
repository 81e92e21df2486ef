# The OpenSHMEM and UCX fixes act where their fault is, and nowhere else.
load ../../lib/test

@test "ucx-fetch-bitwise is active on Debian's UCX, and leaves conda-forge's alone" {
    need_stack debian-oshmem
    run mended 1 MPIMEND_VERBOSE=on "$(build tests/faults/ucx/ucx_fetch_bitwise.c -lucp -lucs)"
    assert_contains 'ucx-fetch-bitwise mended 6 calls'

    need_stack oshmem-4.1.6
    run mended 1 MPIMEND_VERBOSE=on "$(build tests/faults/ucx/ucx_fetch_bitwise.c -lucp -lucs)"
    assert_pass
    assert_contains "found UCX's transports in $STACK_PREFIX"
    assert_lacks ucx-fetch-bitwise
}

put_and_fence() {
    run mended 2 MPIMEND_VERBOSE=on "${@:2}" "$(build tests/fixes/shmem/put_fence.c)" "$1"
    assert_status 0
}

@test "only the first fence after a put to a neighbour's static data becomes a quiet" {
    need_stack debian-oshmem
    put_and_fence static
    assert_contains 'shmem-fence-order mended 1 call'
    put_and_fence heap
    assert_lacks 'shmem-fence-order mended'
    put_and_fence static UCX_TLS=tcp,self UCX_NET_DEVICES=lo
    assert_lacks 'shmem-fence-order mended'
}

@test "a fence is left alone with UCX 1.16 or later" {
    need_stack oshmem-4.1.6
    put_and_fence static
    assert_lacks 'shmem-fence-order mended'
}

@test "shmem_calloc adds no barrier, so a bare PE can take part" {
    need_stack debian-oshmem
    run mixed 2 1 OMPI_MCA_opal_common_ucx_opal_mem_hooks=0 MPIMEND_VERBOSE=on \
        "$(build tests/fixes/shmem/calloc_zeros.c)"
    assert_pass
    assert_contains 'shmem-calloc-race mended'
}

@test "a null address with elements, or in an atomic, still ends the job with a message" {
    need_stack debian-oshmem
    run mended 2 "$(build tests/fixes/shmem/misuse.c)" null-put
    assert_failure
    assert_contains 'a put or get of 16 bytes has NULL for its symmetric address'
    run mended 2 "$(build tests/fixes/shmem/misuse.c)" null-atomic
    assert_failure
    assert_contains 'is not in symmetric space'
}

@test "a context that shmem-context-threads gave a lock is still reused" {
    need_stack debian-oshmem
    run mended 1 MPIMEND_VERBOSE=on "$(build tests/fixes/shmem/context_reuse.c)"
    assert_pass
    assert_contains 'shmem-context-threads mended 2 calls'
}
