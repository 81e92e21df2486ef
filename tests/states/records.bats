# The record that a fix leaves when it first mends a call.
load states

# killed_job [NAME=VALUE...]
killed_job() {
    need_stack debian-mpich
    run "$LIMIT" 60 env LD_PRELOAD="$LIBRARY" "$@" "$(build tests/states/first_mend.c)"
    assert_status 137
}

# effects LOG
effects() {
    "$MPIMEND" report --json "$1" | jq -r '.first_mends[] | select(.effect != "unseen") | "\(.effect):\(.fix)"' | xargs
}

@test "with a log, each fix records its first call once, and the record survives a kill" {
    killed_job MPIMEND_LOG=log MPIMEND_LOG_FORMAT=json SLURM_JOB_ID=4711
    assert_output ''
    assert_equal "$(effects log)" 'wrong:allgatherv-one-rank wrong:status-set-elements guarded:isendrecv guarded:pack-bottom'
    assert_equal "$(grep -c allgatherv-one-rank log)" 1
    run -0 "$MPIMEND" report log
    assert_contains 'job 4711: allgatherv-one-rank: corrected a call that would have gone wrong on rank 0'
    assert_contains 'job 4711: pack-bottom: guarded a call that might have gone wrong on rank 0'
    assert_contains 'job 4711: unsigned-minmax: was active, and cannot see which calls it mends'
    assert_lacks reduce-in-place
}

@test "without a log, stderr stays silent" {
    killed_job
    assert_output ''
}

@test "from rank 256 on, a rank leaves at most two records" {
    killed_job MPIMEND_LOG=low MPIMEND_LOG_FORMAT=json PALS_RANKID=255
    assert_equal "$(wc -l <low)" 4
    killed_job MPIMEND_LOG=high MPIMEND_LOG_FORMAT=json PALS_RANKID=256
    assert_equal "$(wc -l <high) $(effects high)" '2 wrong:allgatherv-one-rank guarded:pack-bottom'
}

@test "a fix that is forced on a healthy library does not claim that a call would have gone wrong" {
    use_fault allgatherv_one_rank mpich-4.1.1
    run_fault "$TOGGLE=on" MPIMEND_LOG=log MPIMEND_LOG_FORMAT=json
    assert_pass
    assert_equal "$(effects log)" guarded:allgatherv-one-rank
}

@test "report keeps jobs apart, shows a call that stayed unmended, and names a log of text" {
    use_fault unsigned_minmax debian-mpich
    run_fault MPIMEND_LOG=log MPIMEND_LOG_FORMAT=json SLURM_JOB_ID=1 MPIR_CVAR_ENABLE_YAKSA_REDUCTION=1
    run_fault MPIMEND_LOG=log MPIMEND_LOG_FORMAT=json SLURM_JOB_ID=2
    run -0 "$MPIMEND" report log
    assert_contains 'job 1: unsigned-minmax: left a call unmended on rank'
    assert_contains 'job 2: unsigned-minmax: was active'
    killed_job MPIMEND_LOG=text
    run -0 "$MPIMEND" report text
    assert_contains 'run the job with MPIMEND_LOG_FORMAT=json'
}
