# unsigned-minmax from mpi4py and Boost.MPI. Debian builds both for Open MPI alone.
# shellcheck source=tests/lib/test.bash
source "$BATS_TEST_DIRNAME/../lib/test.bash"

LARGEST=18446744073709551615

# wrong_then_right BARE MENDED PROGRAM...
wrong_then_right() {
    run --separate-stderr bare 2 "${@:3}"
    assert_output "$1"
    run --separate-stderr mended 2 "${@:3}"
    assert_output "$2"
}

@test "mpi4py on Debian's Open MPI finds the maximum of uint64 values" {
    need_stack debian-openmpi
    /usr/bin/python3 -c 'import mpi4py, numpy' || unavailable "python3-mpi4py is not installed"
    wrong_then_right 5 "$LARGEST" /usr/bin/python3 "$BATS_TEST_DIRNAME/unsigned_minmax.py"
}

# conda-forge's build for the MPICH ABI, with Debian's library loaded before its own.
@test "mpi4py on Debian's MPICH finds the maximum of uint64 values" {
    need_stack mpich-4.0.3+mpi4py+numpy
    local program=("$STACK_PREFIX/bin/python" "$BATS_TEST_DIRNAME/unsigned_minmax.py")
    need_stack debian-mpich
    run --separate-stderr launch 2 "$(preload libmpich.so.12)" "${program[@]}"
    assert_output 5
    run --separate-stderr launch 2 "$(preload "$LIBRARY" libmpich.so.12)" "${program[@]}"
    assert_output "$LARGEST"
}

@test "Boost.MPI on Debian's Open MPI finds the minimum of size_t values" {
    need_stack debian-openmpi
    [[ -e /usr/include/boost/mpi.hpp ]] || unavailable "libboost-mpi-dev is not installed"
    local program
    program=$(CC=c++ build tests/apps/unsigned_minmax.cpp -DOMPI_SKIP_MPICXX -lboost_mpi)
    wrong_then_right "$LARGEST" 5 "$program"
}
