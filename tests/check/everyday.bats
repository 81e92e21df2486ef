#!/usr/bin/env bats
# Everyday mistakes are named with their line, on both of Debian's MPIs.

load ../lib/test

SOURCE=$ROOT/tests/check/everyday.c

# names MISTAKE WHAT [NAME=VALUE...]: the log has that rule or event at the mistake's line.
# Where two ranks' lines are marked, either may report first and end the job.
names() {
    local marked
    marked=$(grep -n "/\* $1 \*/" "$SOURCE" | cut -d: -f1 | paste -sd '|')
    rm -f log
    run mended 2 MPIMEND_FIX=off MPIMEND_LOG=log MPIMEND_LOG_FORMAT=json "${@:3}" "$(build "$SOURCE")" "$1"
    run jq -r '"\(.rule // .event) \(.line)."' log
    grep -Eqx "$2 ($marked)\." <<<"$output" || fail "wanted $2 at line $marked, for $1 on $STACK"
}

finds() { names "$1" "$2" MPIMEND_CHECK="$3" MPIMEND_ON_MISUSE=abort; }

all_mistakes() {
    need_stack "$1"
    for mistake in recv-recv send-send wrong-tag barrier-vs-recv; do
        names "$mistake" hang MPIMEND_HANG_AFTER=1 END_AT_HANGS=2
    done
    finds never-waited request-pending on
    finds one-buffer receives-overlap on
    finds truncated message-truncated on
    finds put-no-epoch epoch-missing on
    finds in-place-off-root in-place-off-root on
    finds before-init mpi-not-running on
    finds after-finalize mpi-not-running on
    finds skipped mismatched-call collective
    finds skipped-on-dup collective-skipped collective
    finds skipped-across collective-skipped collective
    finds crossed collective-skipped collective
    finds unmatched-send message-unreceived collective
    finds reused-in-flight send-buffer-changed collective
    finds put-out-of-bounds window-out-of-bounds collective
    finds count-mismatch mismatched-signature collective
}

@test "everyday mistakes on MPICH" {
    all_mistakes debian-mpich
}

@test "everyday mistakes on Open MPI" {
    all_mistakes debian-openmpi
}
