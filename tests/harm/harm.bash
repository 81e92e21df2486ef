# A correct program that passes bare must pass however the preload is set. docs/adding-a-fix.md gives
# the keys of its head.
# shellcheck shell=bash disable=SC2154 # `run` sets output
# shellcheck source=tests/lib/fault.bash
source "$(dirname "${BASH_SOURCE[0]}")/../lib/fault.bash"

# quietly WHAT [NAME=VALUE...]
quietly() {
    local id
    run mended "$RANKS" "${ENVIRONMENT[@]}" "${@:2}" "$PROGRAM"
    assert_pass "$1 on $STACK"
    for id in $(head_of 'warns of'); do
        output=${output//affected by $id/}
    done
    assert_lacks 'may be affected by'
    assert_lacks misuse
}

does_no_harm() {
    local stack id toggles=() told='' SECONDS_ALLOWED=60
    SOURCE=$ROOT/tests/harm/$1.c
    RANKS=$(head_of ranks)
    read -ra ENVIRONMENT <<<"$(head_of environment)"
    for id in $(head_of drives) $(head_of 'may drive') $(head_of spares); do
        toggles+=("MPIMEND_FIX_$(tr a-z- A-Z_ <<<"$id")=on")
    done
    for stack in $(head_of 'runs on'); do
        need_stack "$stack"
        PROGRAM=$(build "$SOURCE")
        run bare "$RANKS" "${ENVIRONMENT[@]}" "$PROGRAM"
        assert_pass "bare on $stack"
        quietly 'with defaults'
        quietly 'with all ranks' MPIMEND_ALL_RANKS=on
        quietly 'in the diagnostic mode' MPIMEND_CHECK=collective
        quietly 'forced on' MPIMEND_ALL_RANKS=on MPIMEND_FIX=on MPIMEND_VERBOSE=on "${toggles[@]}"
        told+=$output
    done
    output=$(grep -E 'mended [0-9]|is active' <<<"$told" | sort -u)
    for id in $(head_of drives); do
        assert_contains ": $id mended "
    done
    for id in $(head_of spares); do
        assert_contains ": $id is active"
    done
}
