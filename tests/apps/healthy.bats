# Programs that are right when bare give the same mended, and with every fix forced on and every
# check running.
load ../lib/test

# same_in_all_modes FILTER WANTED PROGRAM...: FILTER picks the results from the output.
same_in_all_modes() {
    local filter=$1 wanted=$2 results
    shift 2
    need_command "$1"
    run -0 bare 2 "$@"
    results=$($filter <<<"$output")
    [[ $results == *"$wanted"* ]] || fail "wanted $wanted in: $results"

    run -0 mended 2 MPIMEND_ALL_RANKS=on "$@"
    assert_lacks mpimend:
    assert_equal "$($filter <<<"$output")" "$results"

    run -0 mended 2 MPIMEND_ALL_RANKS=on MPIMEND_FIX=on MPIMEND_CHECK=collective MPIMEND_VERBOSE=on \
        MPIMEND_HANG_AFTER=10m MPIMEND_LOG=log "$@"
    assert_equal "$($filter <<<"$output")" "$results"
    run cat log
    assert_contains 'reduce-in-place is active'
    assert_lacks misuse
}

@test "LAMMPS" {
    need_stack debian-openmpi
    thermodynamics() { grep -E '^ +[0-9]+ +[0-9]'; }
    same_in_all_modes thermodynamics -2.2812174 lmp -in /usr/share/lammps/examples/melt/in.melt -log none
}

@test "HPC Challenge" {
    need_stack debian-openmpi
    need_command hpcc
    sed 's/^2\( *Ps\)/1\1/' /usr/share/doc/hpcc/examples/_hpccinf.txt >hpccinf.txt
    verdicts() { grep -E '^(Success|HPL_RnormI|PTRANS_residual|MPIFFT_maxErr|MPIRandomAccess_Errors)=' hpccoutf.txt && rm hpccoutf.txt; }
    SECONDS_ALLOWED=900 same_in_all_modes verdicts Success=1 hpcc
}

@test "ScaLAPACK's LU tests" {
    need_stack debian-mpich
    tests=$(echo /usr/lib/*/scalapack/mpich-tests)
    need_command "$tests/xdlu"
    cp "$tests/LU.dat" .
    counts() { grep 'tests completed'; }
    same_in_all_modes counts '60 tests completed and passed' "$tests/xdlu"
}

@test "NetPIPE's integrity checks" {
    need_stack debian-mpich
    count() { echo "$(grep -c 'Integrity check passed') passed"; }
    same_in_all_modes count '28 passed' NPmpich2 -i -u 65536 -n 20 -p 0
}
