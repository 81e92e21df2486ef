# win-unaligned-base in Debian's own builds of NWChem and OpenCoarrays.
# shellcheck source=tests/lib/test.bash
source "$BATS_TEST_DIRNAME/../lib/test.bash"

export SECONDS_ALLOWED=600

# Bare, it goes on for minutes, so the run ends at its first verdict.
first_verdict() {
    "$1" 2 nwchem.mpich "$BATS_TEST_DIRNAME/water.nw" 2>&1 |
        grep -m 1 -E 'convergence stagnant|Total SCF energy'
}

@test "NWChem on two ranks converges to the energy of water" {
    need_stack debian-mpich
    need_command nwchem.mpich
    run first_verdict bare
    assert_contains 'convergence stagnant'

    rm -f w.*
    run mended 2 nwchem.mpich "$BATS_TEST_DIRNAME/water.nw"
    assert_status 0
    assert_lacks stagnant
    assert_contains 'Total SCF energy =    -75.98394849'
}

# coarray_test NAME BARE MENDED
coarray_test() {
    local programs=(/usr/lib/*/open-coarrays/mpich/bin/OpenCoarrays-*-tests/"$1")
    need_stack debian-mpich
    [[ -x ${programs[0]} ]] || unavailable "libcoarrays-mpich-dev is not installed"
    run bare 2 "${programs[0]}"
    assert_contains "$2"
    run mended 2 "${programs[0]}"
    assert_status 0
    assert_lacks "$2"
    assert_contains "$3"
}

@test "OpenCoarrays transposes a distributed array" {
    coarray_test coarray_distributed_transpose 'transpose_X_Y failed' 'test passed'
}

@test "OpenCoarrays gets a whole array" {
    coarray_test whole_get_array 'ERROR STOP' 'Test passed'
}
