#!/usr/bin/env bats
# The reproducers are correct programs, so the diagnostic mode must find nothing in them.

load ../lib/fault
load ../lib/deep

@test "no reproducer has a finding, on the first stack that it fails on" {
    local file stack alarms=()
    for file in "$ROOT"/tests/faults/*/*.c; do
        read_fault "$(basename "$file" .c)"
        [[ $SCOPE == unmended ]] && continue # it would crash or hang
        [[ $FIX == av-set-invalid || $FIX == testall-hides-error ]] && continue # wrong on purpose
        read -r stack _ <<<"$(head_of 'fails on') $(head_of 'also fails on') $(head_of 'healthy on') $(head_of 'idle on')"
        need_stack "$stack"
        run mended "$RANKS" "${ENVIRONMENT[@]}" MPIMEND_CHECK=collective MPIMEND_ALL_RANKS=on \
            "$TOGGLE=on" "$(build "$SOURCE" "${LINKS[@]}")"
        passed && [[ $output != *misuse* ]] || alarms+=("$file on $stack: $output")
    done
    ((${#alarms[@]} == 0)) || fail "${alarms[@]}"
}

# A finding ends the job, and so makes its case a harmed one.
@test "no random correct program has a finding" {
    for stack in debian-mpich debian-openmpi; do
        need_stack "$stack"
        run --separate-stderr deep MPIMEND_CHECK=collective MPIMEND_ON_MISUSE=abort MPIMEND_HANG_AFTER=10m \
            --cases 200 --ranks 3 --harms-only --no-shrink --json
        assert_status 0
        jq -e '.counts.right > .cases * 2 / 3' <<<"$output"
    done
}
