# The proof of a fix by one of its reproducers. docs/adding-a-fix.md gives the keys of their heads.
# shellcheck shell=bash disable=SC2154 # `run` sets status and output

# shellcheck source=tests/lib/test.bash
source "$(dirname "${BASH_SOURCE[0]}")/test.bash"

head_of() {
    sed -n "s|^ \* $1: *||p" "$SOURCE" | sed 's| *\*/$||' | paste -sd ' '
}

# The path of a reproducer, by its name alone.
reproducer() {
    echo "$ROOT"/tests/faults/*/"$1".c
}

read_fault() {
    SOURCE=$(reproducer "$1")
    FIX=$(head_of fix) RANKS=$(head_of ranks) BARE_RANK=$(head_of 'bare rank')
    TRIES=$(head_of tries) HANG_SECONDS=$(head_of seconds)
    read -ra ENVIRONMENT <<<"$(head_of environment)"
    read -ra LINKS <<<"$(head_of links)"
    read -r TOGGLE SCOPE OPT_IN < <("$MPIMEND" list "$FIX" --json |
        jq -r '"\(.toggle) \(.scope) \(.opt_in)"')
}

# How the last run failed, in the words of `fails by`. Nothing for a launcher's own failure.
manner_of_failure() {
    if [[ $output != *'witness: a rank started'* ]]; then
        return
    elif grep -qw FAIL <<<"$output"; then
        echo wrong-result
    elif [[ $output == *'witness: a rank crashed'* ]]; then
        echo crash
    elif grep -Eq 'MPI_ERR_|Fatal error in|[0-9] FATAL|Assertion failed in|Aborting with internal error|is not in symmetric space' <<<"$output"; then
        echo error
    elif [[ $status == 124 || $output == *'ended by its own timer'* ]]; then
        echo hang
    fi
}

# shows_fault WHAT RUNNER [NAME=VALUE...]
# The fault must show once, in the manner that the head names. A run may miss it, or the launcher
# may lose the rank's last words, so there is more than one try.
shows_fault() {
    local try manner wrong='' RANK_ENV=("${RANK_ENV[@]}" "$WITNESS" env SPIN_SECONDS=1)
    for ((try = 0; try < ${TRIES:-3}; try++)); do
        SECONDS_ALLOWED=${HANG_SECONDS:-120} run "$2" "$RANKS" "${ENVIRONMENT[@]}" "${@:3}" "$PROGRAM"
        assert_lacks SETUP
        passed && continue
        manner=$(manner_of_failure)
        [[ $manner && " $(head_of 'fails by') " == *" $manner "* ]] && return
        wrong=${manner:-something else}
    done
    [[ -z $wrong ]] || fail "wanted a failure by $(head_of 'fails by') $1, and it was by $wrong"
    [[ $TRIES ]] || fail "wanted the fault to show $1"
    NOT_SHOWN="the fault did not show in $TRIES runs $1, though the mended run passed"
}

# warns_of_fault [NAME=VALUE...]
# One rank gives the warning. The fault may end the job on another before that one makes its call.
warns_of_fault() {
    for _ in 1 2 3; do
        SECONDS_ALLOWED=${HANG_SECONDS:-120} run mended "$RANKS" "${ENVIRONMENT[@]}" "$@" SPIN_SECONDS=1 "$PROGRAM"
        passed || [[ $output == *"is affected by $FIX"* ]] && break
    done
    assert_contains "is affected by $FIX"
}

fault_is_mended() {
    read_fault "$1"
    need_stack "$2"
    [[ $STACK == @(intel|mvapich)-* && $("$MPIMEND" list "$FIX") == *'Job-wide on a'* ]] && SCOPE=job-wide
    PROGRAM=$(build "$SOURCE" "${LINKS[@]}")
    shows_fault bare bare

    if [[ $SCOPE == unmended ]]; then
        shows_fault 'in the diagnostic mode' mended MPIMEND_CHECK=on
        [[ $output == *"is affected by $FIX"* ]] || warns_of_fault MPIMEND_CHECK=on
        return
    fi

    local consent=(MPIMEND_ALL_RANKS=on)
    [[ $OPT_IN == true ]] && consent+=("$TOGGLE=on")
    run mended "$RANKS" "${ENVIRONMENT[@]}" "${consent[@]}" "$PROGRAM"
    assert_pass mended
    assert_lacks mpimend:

    shows_fault 'with its toggle off' mended MPIMEND_ALL_RANKS=on "$TOGGLE=off"

    if [[ $SCOPE == job-wide ]]; then
        local watch=()
        [[ $OPT_IN == true ]] && watch=(MPIMEND_CHECK=on)
        warns_of_fault "${watch[@]}"
    elif [[ $BARE_RANK ]]; then
        run mixed "$RANKS" "$BARE_RANK" "${ENVIRONMENT[@]}" "${consent[@]:1}" "$PROGRAM"
        assert_pass "with rank $BARE_RANK bare"
    fi
    [[ -z ${NOT_SHOWN-} ]] || skip "$NOT_SHOWN"
}

# fix_is_harmless NAME STACK healthy|idle|refused
fix_is_harmless() {
    read_fault "$1"
    need_stack "$2"
    PROGRAM=$(build "$SOURCE" "${LINKS[@]}")
    run bare "$RANKS" "${ENVIRONMENT[@]}" "$PROGRAM"
    assert_pass 'bare on a healthy library'
    run mended "$RANKS" "${ENVIRONMENT[@]}" MPIMEND_ALL_RANKS=on MPIMEND_VERBOSE=on "$TOGGLE=on" "$PROGRAM"
    assert_pass 'forced on'
    local seen=idle
    [[ $output == *": $FIX cannot act"* ]] && seen=refused
    [[ $output == *": $FIX mended "* ]] && seen=healthy
    assert_equal "$seen" "$3"
}
