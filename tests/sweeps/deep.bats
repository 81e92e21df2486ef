# No random correct program passes bare and fails mended. Each test has a seed of its own.
load ../lib/test
load ../lib/deep

# unharmed STACK CASES COMMAND...
unharmed() {
    need_stack "$1"
    run --separate-stderr "${@:3}" --seed "$BATS_TEST_NUMBER" --cases "$2" --harms-only --json
    assert_status 0
    jq -e '.counts.harmed + .mended.bad_endings == 0 and .counts.right > .cases * 2 / 3' <<<"$output" ||
        fail 'wanted no harm, and most cases right'
}

@test "the launcher for alternate ranks leaves the odd ones bare" {
    for stack in debian-mpich debian-openmpi; do
        need_stack "$stack"
        # shellcheck disable=SC2016 # the rank's shell expands it
        run "$ROOT/tests/lib/odd-ranks-bare" "${LAUNCHER[@]}" -n 3 env "LD_PRELOAD=$LIBRARY:$YIELD" \
            sh -c 'grep -q libmpimend /proc/self/maps && echo "${PMI_RANK-$OMPI_COMM_WORLD_RANK}"; true'
        assert_equal "$(sort <<<"$output" | xargs)" '0 2'
    done
}

@test "defaults on debian-mpich" { unharmed debian-mpich 300 deep MPIMEND_ALL_RANKS=off; }
@test "defaults on debian-openmpi" { unharmed debian-openmpi 300 deep MPIMEND_ALL_RANKS=off; }
@test "all ranks on debian-mpich" { unharmed debian-mpich 400 deep; }
@test "all ranks on debian-openmpi" { unharmed debian-openmpi 700 deep; }
@test "forced on over mpich-5.0.2" { unharmed mpich-5.0.2 400 deep MPIMEND_FIX=on; }
@test "forced on over openmpi-5.0.11" { unharmed openmpi-5.0.11 400 deep MPIMEND_FIX=on; }
@test "alternate ranks bare on debian-mpich" { unharmed debian-mpich 300 deep_alternate; }
@test "alternate ranks bare on debian-openmpi" { unharmed debian-openmpi 300 deep_alternate; }
@test "all ranks on intel-2021.17.0" { unharmed intel-2021.17.0 300 deep; }
@test "all ranks on mvapich-4.1" { unharmed mvapich-4.1 300 deep; }
@test "alternate ranks bare on intel-2021.17.0" { unharmed intel-2021.17.0 200 deep_alternate; }
@test "alternate ranks bare on mvapich-4.1" { unharmed mvapich-4.1 200 deep_alternate; }
