# shellcheck shell=bash disable=SC2034 # the tests use it
# shellcheck source=tests/lib/test.bash
source "$(dirname "${BASH_SOURCE[0]}")/../lib/test.bash"

# Forced on, reduce-in-place acts on any MPI, and its count shows each call that reached it.
COUNTED=(MPIMEND_FIX_REDUCE_IN_PLACE=on MPIMEND_VERBOSE=on)

assert_reached() {
    assert_pass mended
    assert_contains "rank 1: reduce-in-place mended ${1:-1 call}"
}

# Compile with no MPI.
plain() {
    cc -O2 -g -pthread -o "$1" "$ROOT/tests/loader/$2" "${@:3}"
}
