# The calls that take arrays of datatypes, from real Fortran.
# shellcheck source=tests/lib/test.bash
source "$BATS_TEST_DIRNAME/../../lib/test.bash"

# compile COMPILER BINDING [FLAG...]
compile() {
    need_command "$1"
    "$1" -w -fallow-argument-mismatch -ffree-line-length-none "-DBINDING=$2" "${@:3}" -o program \
        "$BATS_TEST_DIRNAME/alltoallw.F90"
}

# each_is_mended BINDING CALL...
each_is_mended() {
    need_stack debian-openmpi
    local flags=()
    [[ $1 == 2008 ]] || flags=(-DPERSISTENT=MPIX_Neighbor_alltoallw_init)
    compile mpif90.openmpi "$1" "${flags[@]}"
    for call in "${@:2}"; do
        run bare 2 MALLOC_PERTURB_=85 ./program "$call"
        ! passed || fail "wanted $call to fail bare"
        run mended 2 MALLOC_PERTURB_=85 ./program "$call"
        assert_pass "of $call"
    done
}

@test "Open MPI's all-to-all calls with arrays of datatypes are mended through mpif.h" {
    each_is_mended 77 neighbor ineighbor persistent world
}

@test "Open MPI's all-to-all calls with arrays of datatypes are mended through the module mpi" {
    each_is_mended 90 bottom ineighbor grid
}

@test "Open MPI's all-to-all calls with arrays of datatypes are mended through mpi_f08" {
    each_is_mended 2008 bottom ineighbor world grid
}

@test "the Fortran names that we export reach MPICH's own binding" {
    need_stack debian-mpich
    compile mpif90.mpich 90 -DPERSISTENT=MPI_Neighbor_alltoallw_init
    for call in neighbor ineighbor persistent; do
        run mended 2 ./program "$call"
        assert_pass "of $call"
    done
}
