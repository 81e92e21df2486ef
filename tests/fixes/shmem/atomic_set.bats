# No package has the OpenSHMEM with this fault, so a stand-in puts it back on top of Debian's.
load ../../lib/test

@test "shmem-atomic-set on a stand-in for 4.0.2: fails bare, passes mended, fails toggled off" {
    need_stack debian-oshmem
    local stand_in program
    stand_in=$(build tests/fixes/shmem/stand_in_4_0_2.c -shared -fPIC)
    program=$(build tests/faults/shmem/shmem_set_real.c "$stand_in")
    export OMPI_MCA_opal_common_ucx_opal_mem_hooks=0

    run bare 2 "$program"
    assert_contains 'FAIL form 0: got 0x1.5p-144 and 0x0.000000000002ap-1022, wanted 0x1.5p+5'
    # The version is that of the real library below, so the fix needs its toggle.
    run mended 2 MPIMEND_VERBOSE=on MPIMEND_FIX_SHMEM_ATOMIC_SET=on "$program"
    assert_pass mended
    assert_contains 'shmem-atomic-set mended'
    run mended 2 MPIMEND_FIX_SHMEM_ATOMIC_SET=off "$program"
    assert_contains 'FAIL form 0'
}

@test "shmem-atomic-set is not active on Debian's OpenSHMEM, and works there beside a bare PE" {
    need_stack debian-oshmem
    local program
    program=$(build tests/faults/shmem/shmem_set_real.c)
    export OMPI_MCA_opal_common_ucx_opal_mem_hooks=0

    run mended 2 MPIMEND_VERBOSE=on "$program"
    assert_pass
    assert_lacks shmem-atomic-set
    run mixed 2 0 MPIMEND_VERBOSE=on MPIMEND_FIX_SHMEM_ATOMIC_SET=on "$program"
    assert_pass
    assert_contains 'shmem-atomic-set mended'
}
