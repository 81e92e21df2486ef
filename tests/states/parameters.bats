# A library's own parameters can keep a fix from acting.
# shellcheck disable=SC2030,SC2031,SC2034 # each test has its own variables, which the helpers read
load states

@test "with yaksa asked for, unsigned-minmax is unmended, and a job that meets it is told once" {
    use_fault unsigned_minmax debian-mpich
    MPIR_CVAR_ENABLE_YAKSA_REDUCTION=0 assert_mended
    for name in MPIR_CVAR MPICH; do
        export "${name}_ENABLE_YAKSA_REDUCTION=1"
        assert_unmended 'MPIR_CVAR_ENABLE_YAKSA_REDUCTION is set'
        run_fault
        assert_contains FAIL
        assert_equal "$(grep -c 'rank 0: this job may be affected by unsigned-minmax' <<<"$output")" 1
        unset "${name}_ENABLE_YAKSA_REDUCTION"
    done
}

@test "an algorithm of auto is MPICH's default, and the fault is mended" {
    use_fault persistent_restart debian-mpich
    MPIR_CVAR_IALLGATHER_INTRA_ALGORITHM=auto assert_mended
}

@test "another algorithm leaves a persistent collective unmended, and the job is told" {
    use_fault persistent_restart debian-mpich
    export MPIR_CVAR_IALLGATHER_INTRA_ALGORITHM=sched_recursive_doubling
    assert_unmended "replaces MPICH's default algorithms"
    run_fault
    assert_equal "$(grep -c 'rank 0: this job may be affected by persistent-restart' <<<"$output")" 1
}

@test "a tuning file does the same to all three of those fixes" {
    strings -n 1000 "$LIBDIR/libmpich.so.12" | grep -m1 'collective=iallgather' >tuning.json
    export MPIR_CVAR_COLL_SELECTION_TUNING_JSON_FILE=$PWD/tuning.json
    for fault in persistent_restart gather_init_stale scatter_init_restart; do
        use_fault "$fault" debian-mpich
        assert_unmended 'a tuning file'
        run_fault
        assert_contains "this job may be affected by $FIX"
    done
}

@test "a start action that fails is no active fix" {
    use_fault shmem_lock_contention debian-oshmem
    echo '#include <shmem.h>
          int main(void) { static long lock; shmem_init(); shmem_set_lock(&lock); shmem_clear_lock(&lock); shmem_finalize(); }' >lock.c
    PROGRAM=$(build "$PWD/lock.c") RANKS=1
    run_fault MPIMEND_VERBOSE=on OMPI_MCA_oshmem_lock_recursive=1
    assert_status 0
    assert_lacks "$FIX is active"
    assert_contains "may be affected by $FIX"
    assert_refused_by_require OMPI_MCA_oshmem_lock_recursive=1
    assert_contains 'oshmem_lock_recursive is set'
}

@test "a required fix that must give up on a call ends the job" {
    use_fault accumulate_padded_pairs debian-openmpi
    run_fault "MPIMEND_REQUIRE=$FIX"
    assert_pass
    run_fault "MPIMEND_REQUIRE=$FIX" OMPI_MCA_osc=pt2pt
    assert_failure
    assert_contains "the fix $FIX is required, and could not mend a call"
}

@test "a range holds every release that has the fault, also where the fix is off or cannot act" {
    use_fault pack_bottom mpich-5.0.2
    assert_equal "$(scanned outlook)" opt-in
    assert_refused_by_require
    MPIMEND_FIX_PACK_BOTTOM=on assert_mended
}
