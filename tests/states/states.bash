# Helpers that ask the log, --require and scan for the state of a fix.
# shellcheck shell=bash disable=SC2154 # `run` sets status and output

# shellcheck source=tests/lib/fault.bash
source "$(dirname "${BASH_SOURCE[0]}")/../lib/fault.bash"

LIBDIR=/usr/lib/$(cc -print-multiarch)

# A copy of one of Debian's libraries, which jobs and scan then find first.
copy_library() {
    mkdir -p altered
    cp "$LIBDIR/$1" altered/
    export LD_LIBRARY_PATH=$PWD/altered
}

# alter LIBRARY HOW...: see alter.c.
alter() {
    [[ -e alter ]] || cc -o alter "$ROOT/tests/states/alter.c"
    copy_library "$1"
    ./alter "altered/$1" "${@:2}"
}

use_fault() {
    read_fault "$1"
    need_stack "$2"
    PROGRAM=$(build "$SOURCE" "${LINKS[@]}")
}

run_fault() {
    SECONDS_ALLOWED=60 run mended "$RANKS" "${ENVIRONMENT[@]}" MPIMEND_ALL_RANKS=on "$@" "$PROGRAM"
}

# scanned FIELD
scanned() {
    MPIMEND_ALL_RANKS=on "$MPIMEND" scan --json "$PROGRAM" |
        jq -r --arg id "$FIX" ".[].libraries[].faults[] | select(.id == \$id) | .$1"
}

# shellcheck disable=SC2120 # the tests give it NAME=VALUE words
assert_refused_by_require() {
    run_fault "MPIMEND_REQUIRE=$FIX" "$@"
    ((status != 0 && status != 124)) || fail 'wanted the job to be ended'
    assert_contains "the fault $FIX, and its fix is required but"
    assert_lacks PASS
}

# All three statements give this reason.
assert_unmended() {
    assert_equal "$(scanned state)" unmended
    [[ $(scanned reason) == *"$1"* ]] || fail "scan gave another reason: $(scanned reason)"
    assert_refused_by_require
    assert_contains "$1"
    SECONDS_ALLOWED=20 run mended 1 MPIMEND_ALL_RANKS=on MPIMEND_VERBOSE=on "$(build tests/loader/plain.c)"
    grep -q ": $FIX cannot act on .*$1" <<<"$output" || fail "wanted the log to say: $1"
    assert_lacks ": $FIX is active"
}

assert_mended() {
    assert_equal "$(scanned outlook)" mended
    run_fault MPIMEND_VERBOSE=on "MPIMEND_REQUIRE=$FIX"
    assert_pass
    assert_contains ": $FIX is active"
}
