# What the tests of a roll-out share.
# shellcheck shell=bash

# shellcheck source=tests/lib/test.bash
source "$(dirname "${BASH_SOURCE[0]}")/../lib/test.bash"

unset MAKEFLAGS MAKELEVEL PREFIX DESTDIR
# shellcheck disable=SC2034 # for the files that load this one
VERSION=$(<"$ROOT/VERSION")

make_here() {
    make -s -j"$(nproc)" -C "$ROOT" BUILD="$BUILD" "$@"
}

# On Debian's MPICH, this program crashes bare and prints PASS mended.
crashing_program() {
    use_stack debian-mpich && build tests/faults/reduce/reduce_in_place.c
}

# job [WORD...]: run that program with nothing of the checkout but the words before its launcher.
job() {
    local program
    program=$(crashing_program) && use_stack debian-mpich
    "$LIMIT" 120 "$@" "${LAUNCHER[@]}" -n 2 "$program"
}

# assert_tree_works PREFIX
assert_tree_works() {
    run job "$1/bin/mpimend" run
    assert_pass "under $1/bin/mpimend"
    run job "$1/bin/mpimend" run --fix=off
    assert_failure
    use_stack debian-mpich
    run "$1/bin/mpimend" selftest --cc mpicc.mpich --launcher "${LAUNCHER[*]}" --verbose \
        reduce-in-place
    assert_status 0
    assert_contains "$1/share/mpimend/faults/reduce_in_place.c"
    assert_contains "LD_PRELOAD=$1/lib/libmpimend.so"
    diff -r "$ROOT/deep" "$1/share/mpimend/deep" || fail "wanted the deep selftest's sources"
}
